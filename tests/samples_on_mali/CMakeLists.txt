malicl_add_python_test(samples_on_mali NEEDS sample_hello_world)

# A sanitized process takes several times as long, so there the sweep takes every Nth call.
set(step 1)
if(MALICL_SANITIZE)
    set(step 7)
endif()
malicl_add_python_test(sample_failures NEEDS sample_hello_world ENVIRONMENT SWEEP_STEP=${step})
if(TEST sample_failures)
    set_tests_properties(sample_failures PROPERTIES COST 100) # it is long, so it starts early
endif()
