cubenoc_library(kernel EXCLUDE systemc)
# Merging updates of neighbouring masks into vector instructions makes the router's cycle slower.
target_compile_options(cubenoc_kernel PRIVATE -fno-tree-slp-vectorize)

cubenoc_library(hw ONLY systemc)
target_link_libraries(cubenoc_hw PUBLIC cubenoc::kernel cubenoc::systemc)
