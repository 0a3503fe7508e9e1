cmake_minimum_required(VERSION 3.25)
project(two_routers CXX)

if(NOT TARGET cubenoc::hw)
    find_package(cubenoc REQUIRED)
endif()
add_executable(two_routers two_routers.cpp)
target_link_libraries(two_routers PRIVATE cubenoc::hw)
