# Stand-ins for OpenCL libraries, by what they show.
foreach(kind gpu cpu none)
    add_library(mock_opencl_${kind} MODULE mock_opencl.c)
    string(TOUPPER ${kind} upper)
    target_compile_definitions(mock_opencl_${kind} PRIVATE MOCK_SHOWS=SHOWS_${upper})
    target_link_options(mock_opencl_${kind} PRIVATE LINKER:-Bsymbolic)
endforeach()
add_library(mock_layer MODULE mock_layer.c)
foreach(target mock_opencl_gpu mock_opencl_cpu mock_opencl_none mock_layer)
    set_target_properties(${target} PROPERTIES PREFIX ""
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/loader")
    target_link_libraries(${target} PRIVATE malicl::opencl_headers)
    malicl_set_warnings(${target})
endforeach()

malicl_add_program(show_library tests/loader show_library
    SOURCES show_library.c LIBRARIES malicl::loader)
malicl_add_python_test(loader_search)
malicl_add_test(loader_calls LIBRARIES malicl::loader LABELS host
    ENVIRONMENT MALICL_OPENCL_LIBRARY=$<TARGET_FILE:mock_opencl_gpu>)
add_dependencies(test_loader_calls mock_opencl_gpu)

if(TARGET sample_support)
    set(hello_world "${PROJECT_SOURCE_DIR}/samples/hello_world")
    malicl_add_program(hello_world_with_loader tests/loader hello_world
        SOURCES "${hello_world}/main.c" KERNELS "${hello_world}/add.cl"
        LIBRARIES malicl::loader sample_support)
    # With a sanitizer the compiler keeps libraries that go unused, and so would keep libOpenCL.
    target_link_options(hello_world_with_loader PRIVATE LINKER:--as-needed)
endif()
malicl_add_python_test(loader_fake_mali NEEDS fake_mali hello_world_with_loader)
