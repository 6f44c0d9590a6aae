# The consumer's programs are built here too, for the SDK's warnings and static analysis.
malicl_add_program(use_common tests use_common SOURCES consumer/use_common.c
    KERNELS consumer/triple.cl LIBRARIES malicl::common)
target_compile_definitions(use_common PRIVATE EMBEDDED)
malicl_add_program(use_routines tests use_routines SOURCES consumer/use_routines.c
    LIBRARIES malicl::sgemm malicl::resize)
if(TARGET malicl::net)
    malicl_add_program(use_net tests use_net SOURCES consumer/use_net.c
        LIBRARIES malicl::net malicl::conv)
endif()

if(NOT MALICL_INSTALL OR MALICL_SANITIZE)
    return()
endif()
malicl_add_python_test(from_source LABELS slow)
malicl_add_python_test(from_package LABELS slow shared)
malicl_add_python_test(deploy LABELS slow shared)
if(BUILD_SHARED_LIBS)
    malicl_add_python_test(shared_libraries LABELS slow shared)
endif()
