cmake_minimum_required(VERSION 3.25)
project(producer_consumer CXX)

if(NOT TARGET cubenoc::hw)
    find_package(cubenoc 0.2 REQUIRED)
endif()
add_executable(producer_consumer producer_consumer.cpp)
target_link_libraries(producer_consumer PRIVATE cubenoc::hw)
