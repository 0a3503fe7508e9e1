target_link_libraries(${target} PRIVATE cubenoc::testbench)
set_source_files_properties(${CMAKE_CURRENT_LIST_DIR}/deprecation_test.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
