malicl_add_sample(sgemm SOURCES job.c matrices.c npy.c LIBRARIES malicl::sgemm)
