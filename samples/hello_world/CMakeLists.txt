malicl_add_sample(hello_world KERNELS add.cl)
