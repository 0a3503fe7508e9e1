cmake_minimum_required(VERSION 3.25)
project(interface CXX)

find_package(cubenoc 0.1 REQUIRED)
add_executable(interface interface.cpp)
target_link_libraries(interface PRIVATE
    cubenoc::hw cubenoc::traffic cubenoc::tlm cubenoc::rtl cubenoc::testbench cubenoc::systemc)
