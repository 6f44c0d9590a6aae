malicl_add_sample(zero_copy KERNELS invert.cl)
