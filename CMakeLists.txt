cmake_minimum_required(VERSION 3.25)
project(cubenoc VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "Cycle-accurate network-on-chip model with a SystemVerilog twin")

option(CUBENOC_TESTS "Build the tests and examples" ${PROJECT_IS_TOP_LEVEL})
option(CUBENOC_WERROR "Treat compiler warnings as errors" OFF)
set(CUBENOC_SEPARATE "^$" CACHE STRING
    "Folders to compile file by file, as a regular expression; every other folder is one unit")
set(CUBENOC_UNOPTIMISED "^$" CACHE STRING "Folders to compile with -O0, as a regular expression")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(GNUInstallDirs)
include(cmake/SystemC.cmake)
include(cmake/Targets.cmake)
find_package(fmt REQUIRED)

add_subdirectory(hw)
add_subdirectory(io)
add_subdirectory(traffic)
add_subdirectory(rtl)
add_subdirectory(tlm)
add_subdirectory(testbench)
include(cmake/Package.cmake)

if(CUBENOC_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
