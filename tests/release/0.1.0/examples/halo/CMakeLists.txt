cmake_minimum_required(VERSION 3.25)
project(halo CXX)

find_package(cubenoc REQUIRED)
add_executable(halo halo.cpp)
target_link_libraries(halo PRIVATE cubenoc::testbench)
