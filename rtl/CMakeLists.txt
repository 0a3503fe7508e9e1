find_package(nlohmann_json REQUIRED)

cubenoc_library(rtl)
target_link_libraries(cubenoc_rtl
    PUBLIC cubenoc::hw
    PRIVATE cubenoc::io nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

# What Verilator, Yosys and the compiler read at run time is part of the library, so that an
# installed cubenoc needs no checkout and can never meet the RTL of another version.
file(GLOB_RECURSE shipped CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
     *.sv *.svh *.vlt *.ys *.tcl *.toml shim/*)
cubenoc_embed(cubenoc_rtl rtl/tools/shipped.hpp cubenoc::shipped_files ${shipped})
