find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)
find_package(Threads REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)
find_library(CADICAL_LIBRARY cadical REQUIRED)

cubenoc_library(traffic)
target_link_libraries(cubenoc_traffic
    PUBLIC cubenoc::hw
    PRIVATE cubenoc::io nlohmann_json::nlohmann_json pugixml::pugixml Threads::Threads
            ${CSV_LIBRARY} ${CADICAL_LIBRARY})
