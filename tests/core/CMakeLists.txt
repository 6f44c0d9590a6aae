# Freed memory is overwritten, so that the driver trips at once over an event released too early.
malicl_add_test(core LIBRARIES malicl::core
    ENVIRONMENT MALLOC_PERTURB_=165 GLIBC_TUNABLES=glibc.malloc.tcache_count=0)
