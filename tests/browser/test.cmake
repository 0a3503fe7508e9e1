# These tests start the program and Chromium. One page needs Verilator.
target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/e2e/program.cpp)
set(cost 1)
