# These tests start the program, and wait for Verilator and Icarus.
target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/e2e/program.cpp)
target_link_libraries(${target} PRIVATE cubenoc::testbench)
add_dependencies(${target} cubenoc)
set(timeout_seconds 900)
set(cost 2)
