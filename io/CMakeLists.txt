cubenoc_library(io)
target_link_libraries(cubenoc_io PUBLIC cubenoc::kernel)
