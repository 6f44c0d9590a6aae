if(NOT TARGET malicl::trace)
    return()
endif()

add_compile_definitions("FIXTURES=\"${CMAKE_CURRENT_SOURCE_DIR}/fixtures\"")
malicl_add_test(trace_reader LIBRARIES malicl::trace LABELS host)
malicl_add_test(trace_fuzz SOURCES fuzz.c LIBRARIES malicl::trace LABELS host)

# One program, linked in each way that a program can reach a driver.
function(add_subject name)
    malicl_add_program(${name} tests ${name} SOURCES subject.c
        LIBRARIES malicl::opencl_headers pthread ${ARGN})
    target_include_directories(${name} PRIVATE "${PROJECT_SOURCE_DIR}/common/include")
endfunction()
add_subject(trace_subject malicl::common)
add_subject(trace_subject_direct "$<TARGET_FILE:fake_mali_old_driver>")
target_compile_definitions(trace_subject_direct PRIVATE LINKED_TO_LIBMALI)
add_dependencies(trace_subject_direct fake_mali_old_driver)
add_subject(trace_subject_loader malicl::loader)

malicl_add_python_test(report NEEDS malicl_cli LABELS host)
malicl_add_python_test(tracer NEEDS malicl_cli fake_mali)
malicl_add_python_test(foreign_programs NEEDS malicl_cli fake_mali LABELS slow)
