malicl_add_python_test(samples_on_mali NEEDS sample_hello_world)
malicl_add_python_test(sample_failures NEEDS sample_hello_world)
if(TEST samples_on_mali)
    set_tests_properties(samples_on_mali PROPERTIES COST 100) # it is long, so it starts early
    set_tests_properties(sample_failures PROPERTIES DEPENDS samples_on_mali) # for its programs
endif()
