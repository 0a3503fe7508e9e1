cmake_minimum_required(VERSION 3.25)
project(cubenoc_extended CXX)

if(NOT TARGET cubenoc::testbench)
    find_package(cubenoc REQUIRED)
endif()
add_executable(cubenoc_extended main.cpp mirror.cpp star.cpp west_first.cpp)
target_link_libraries(cubenoc_extended PRIVATE cubenoc::testbench)
