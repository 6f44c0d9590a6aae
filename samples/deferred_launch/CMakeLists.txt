malicl_add_sample(deferred_launch KERNELS scale.cl)
