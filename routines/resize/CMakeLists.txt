malicl_add_library(resize
    SOURCES enqueue.c passes.c plan.c tables.c tuning.c
    KERNELS nearest.cl one_pass.cl sampler.cl two_pass.cl
    PUBLIC malicl::common PRIVATE m)
# A fused multiply-add would move the edges of a filter's window on Arm, but not on x86.
set_source_files_properties(tables.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
