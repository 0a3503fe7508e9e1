find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_path(PROTOZERO_INCLUDE_DIR protozero/pbf_reader.hpp REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)

cubenoc_library(traffic)
target_link_libraries(cubenoc_traffic
    PUBLIC cubenoc::hw
    PRIVATE cubenoc::io nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads
            ZLIB::ZLIB ${CSV_LIBRARY} ${CADICAL_LIBRARY})
target_include_directories(cubenoc_traffic SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
