if(NOT MALICL_BUILD_PYTHON OR MALICL_SANITIZE OR MALICL_SHARED)
    return()
endif()

# These run on the fake Mali, which imports memory and moves each map. CI's python stage runs them
# on PoCL itself.
malicl_add_python_test(python_lifetimes NEEDS malicl_python ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

# Oclgrind behind the fake driver compiles in a fifth of PoCL's time. It serves only one thread, and
# gives NaN from that driver's float images.
set(environment ${FAKE_MALI_ENVIRONMENT})
set(oclgrind /usr/lib/oclgrind/liboclgrind-rt-icd.so)
if(EXISTS ${oclgrind})
    list(APPEND environment FAKE_MALI_BACKEND=${oclgrind} FAKE_MALI_NO_IMAGES=1
        OCLGRIND_NUM_THREADS=1 "MALICL_CACHE_DIR=${PROJECT_BINARY_DIR}/test-cache/python")
endif()
foreach(name session routines tensors manual on_fake_mali)
    malicl_add_python_test(python_${name} NEEDS malicl_python ENVIRONMENT ${environment})
endforeach()
