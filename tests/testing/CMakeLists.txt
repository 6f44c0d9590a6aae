malicl_add_test(testing_values LIBRARIES malicl::testing LABELS host)
malicl_add_test(testing_cases KERNELS subjects.cl LIBRARIES malicl::testing)

malicl_add_program(example_suite tests example_suite SOURCES example_suite.c KERNELS subjects.cl
    LIBRARIES malicl::testing)
malicl_add_python_test(testing_main)
