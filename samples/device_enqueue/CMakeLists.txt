malicl_add_sample(device_enqueue KERNELS reduce.cl)
