cmake_minimum_required(VERSION 3.25)
project(rtl_router CXX)

if(NOT TARGET cubenoc::rtl)
    find_package(cubenoc REQUIRED)
endif()
add_executable(rtl_router rtl_router.cpp)
target_link_libraries(rtl_router PRIVATE cubenoc::rtl)
