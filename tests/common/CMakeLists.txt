foreach(name IN ITEMS base error file mali scope)
    malicl_add_test(${name} LABELS host)
endforeach()
target_link_libraries(test_error PRIVATE pthread)

# On the fake driver. Those labelled host build no program, and so need no back end behind it.
foreach(name IN ITEMS budget buffer device extension image mapping runtime timing)
    malicl_add_test(${name} LIBRARIES fake_mali_fixture LABELS host
        ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})
endforeach()
foreach(name IN ITEMS cache failures kernel_memory options printf program)
    malicl_add_test(${name} LIBRARIES fake_mali_fixture ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})
endforeach()

# On the machine's own device.
malicl_add_test(real_device)
malicl_add_test(first_call LIBRARIES pthread)

malicl_add_python_test(headers LABELS slow ENVIRONMENT "CC=${CMAKE_C_COMPILER}")
malicl_add_python_test(hello_world NEEDS sample_hello_world)
malicl_add_test(version LABELS host shared)
target_compile_definitions(test_version PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
malicl_add_test(choose_as)
