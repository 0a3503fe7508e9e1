cubenoc_library(kernel EXCLUDE systemc)

cubenoc_library(hw ONLY systemc)
target_link_libraries(cubenoc_hw PUBLIC cubenoc::kernel cubenoc::systemc)
