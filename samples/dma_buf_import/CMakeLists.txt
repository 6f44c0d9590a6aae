malicl_add_sample(dma_buf_import SOURCES frame.c KERNELS luma.cl)
