# With malicl::loader, the command starts even where there is no libOpenCL.
malicl_add_command(doctor "check each layer from the kernel driver to a running kernel"
    SOURCES device.c doctor.c findings.c libraries.c platforms.c program.c system.c
    KERNELS probe.cl LIBRARIES malicl::loader support_cli ${CMAKE_DL_LIBS})
