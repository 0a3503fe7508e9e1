find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(tomlplusplus REQUIRED)

cubenoc_library(testbench EXCLUDE program)
target_link_libraries(cubenoc_testbench
    PUBLIC cubenoc::hw cubenoc::traffic cubenoc::rtl cubenoc::tlm
    PRIVATE cubenoc::io CLI11::CLI11 nlohmann_json::nlohmann_json pugixml::pugixml
            tomlplusplus::tomlplusplus)
target_compile_definitions(cubenoc_testbench PRIVATE CUBENOC_VERSION="${PROJECT_VERSION}")
cubenoc_embed(cubenoc_testbench testbench/report/style.hpp cubenoc::report::page_files
              report/page.css report/page.js)

add_executable(cubenoc program/heap.cpp program/main.cpp)
cubenoc_compile(cubenoc)
target_link_libraries(cubenoc PRIVATE cubenoc::testbench)
file(RELATIVE_PATH libraries_from_program
     ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(cubenoc PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
    LINK_DEPENDS_NO_SHARED ON
    INSTALL_RPATH "$ORIGIN/${libraries_from_program}"
    INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS cubenoc)
