find_package(ZLIB REQUIRED)
target_link_libraries(${target} PRIVATE ZLIB::ZLIB)
target_include_directories(${target} SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
