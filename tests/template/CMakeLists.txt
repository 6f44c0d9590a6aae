malicl_add_python_test(template NEEDS sample_template LABELS slow
    ENVIRONMENT "MALICL_CMAKE=${CMAKE_COMMAND}")

if(TARGET sample_template)
    malicl_add_oclgrind_test(template.oclgrind $<TARGET_FILE:sample_template> --size 101 --repeat 1)
endif()
