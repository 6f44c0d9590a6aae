malicl_add_test(dim LABELS host)
malicl_add_test(range LABELS host)

add_library(launch_fixture STATIC fixture.c)
target_link_libraries(launch_fixture PUBLIC test_support)
malicl_embed_kernels(launch_fixture fixture.cl)
malicl_set_warnings(launch_fixture)

malicl_add_test(launch OCLGRIND LIBRARIES launch_fixture)
malicl_add_test(launch_on_mali LIBRARIES launch_fixture fake_mali
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})
malicl_add_test(recorded_launch LIBRARIES launch_fixture)
malicl_add_test(hazards LIBRARIES launch_fixture pthread LABELS threads)
malicl_add_test(deferred_launch LIBRARIES launch_fixture LABELS threads)
malicl_add_test(deferred_stress LIBRARIES launch_fixture LABELS threads)
malicl_add_python_test(deferred_sample NEEDS sample_deferred_launch)
malicl_add_test(host_clock LIBRARIES launch_fixture pthread
    ENVIRONMENT ${POCL_WITHOUT_PROFILING_ENVIRONMENT})
malicl_add_test(arg_check KERNELS checked.cl LIBRARIES launch_fixture)
malicl_add_test(ring LIBRARIES launch_fixture fake_mali_fixture
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})
malicl_add_test_command(ring.real COMMAND test_ring real)
