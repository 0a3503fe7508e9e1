target_sources(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests/e2e/program.cpp)
