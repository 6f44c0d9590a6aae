# The consumer's programs are built here too, for the SDK's warnings and static analysis.
malicl_add_program(use_common tests use_common SOURCES consumer/use_common.c
    KERNELS consumer/triple.cl LIBRARIES malicl::common)
target_compile_definitions(use_common PRIVATE EMBEDDED)
malicl_add_program(use_routines tests use_routines SOURCES consumer/use_routines.c
    LIBRARIES malicl::sgemm malicl::resize)

if(MALICL_INSTALL AND NOT MALICL_SANITIZE)
    foreach(name from_source from_package deploy)
        malicl_add_python_test(${name} LABELS slow)
    endforeach()
endif()
