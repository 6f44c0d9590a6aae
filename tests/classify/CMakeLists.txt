# These need many programs, and small frames. Oclgrind builds one ten times as fast as PoCL does.
set(quick LABELS slow)
if(MALICL_OCLGRIND_DRIVER)
    list(APPEND quick ENVIRONMENT "OCL_ICD_VENDORS=${MALICL_OCLGRIND_DRIVER}" MALICL_DEVICE=
        MALICL_CHOOSE_AS=t860 OCLGRIND_NUM_THREADS=1)
endif()
malicl_add_python_test(classify_models NEEDS sample_classify ${quick})

# On the fake G610, this shares its programs with samples_on_mali.
malicl_add_python_test(classify NEEDS sample_classify malicl_cli fake_mali
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT} FAKE_MALI_PROFILE=g610)

# The stage `networks` of CI runs test_classify_photos.py, which needs trained models.
