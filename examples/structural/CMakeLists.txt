cmake_minimum_required(VERSION 3.25)
project(traced_network CXX)

if(NOT TARGET cubenoc::hw)
    find_package(cubenoc 0.2 REQUIRED)
endif()
add_executable(traced_network traced_network.cpp)
target_link_libraries(traced_network PRIVATE cubenoc::hw)
