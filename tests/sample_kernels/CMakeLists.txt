# The samples' kernels on their own, with guards around their output.
set(samples "${PROJECT_SOURCE_DIR}/samples")
malicl_add_test(sample_kernels OCLGRIND LIBRARIES malicl::testing
    KERNELS "${samples}/hello_world/add.cl"
    ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=0)
