target_link_libraries(${target} PRIVATE cubenoc::testbench)
target_compile_definitions(${target} PRIVATE SC_INCLUDE_DYNAMIC_PROCESSES)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/deprecation_test.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
