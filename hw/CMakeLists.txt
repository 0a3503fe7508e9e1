cubenoc_library(kernel EXCLUDE systemc)
# Merging updates of neighbouring masks into vector instructions makes the router's cycle slower.
target_compile_options(cubenoc_kernel PRIVATE -fno-tree-slp-vectorize)
# Only Highway's headers: its library times the processor's clock whenever a program starts.
find_path(CUBENOC_HIGHWAY hwy/highway.h REQUIRED)
target_include_directories(cubenoc_kernel SYSTEM PRIVATE ${CUBENOC_HIGHWAY})
find_package(Threads REQUIRED)
target_link_libraries(cubenoc_kernel PRIVATE Threads::Threads)
# It includes itself, once for each instruction set.
set_source_files_properties(vector/strip_cycle.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

cubenoc_library(hw ONLY systemc)
target_link_libraries(cubenoc_hw PUBLIC cubenoc::kernel cubenoc::systemc)
