malicl_add_sample(sgemm SOURCES job.c matrices.c LIBRARIES malicl::sgemm)
