cmake_minimum_required(VERSION 3.25)
project(two_owners CXX)

if(NOT TARGET cubenoc::kernel)
    find_package(cubenoc 0.2 REQUIRED)
endif()
add_executable(two_owners two_owners.cpp)
target_link_libraries(two_owners PRIVATE cubenoc::kernel)
