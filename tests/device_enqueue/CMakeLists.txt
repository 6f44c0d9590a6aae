# These show as skipped on a device without device-side enqueue. .ci/stages/40-intel.sh
# runs them on one that has it.
malicl_add_test(device_enqueue KERNELS cases.cl LIBRARIES malicl::testing LABELS intel)
malicl_add_test(device_queue LABELS intel)
malicl_add_python_test(enqueue_sample NEEDS sample_device_enqueue LABELS intel)
