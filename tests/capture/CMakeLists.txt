if(NOT TARGET malicl::capture)
    malicl_add_skipped_test(capture "malicl::capture is not built")
    return()
endif()

find_package(ZLIB REQUIRED)
malicl_add_test(capture_format LIBRARIES malicl::capture ZLIB::ZLIB LABELS host)
target_compile_definitions(test_capture_format PRIVATE
    "FIXTURE=\"${CMAKE_CURRENT_SOURCE_DIR}/version1.capture\"")

find_program(MALICL_PROTOC protoc)
malicl_add_test(dim_proto LIBRARIES malicl::capture LABELS host)
target_compile_definitions(test_dim_proto PRIVATE "TEST_FOLDER=\"${CMAKE_CURRENT_SOURCE_DIR}\""
    "PROTOC=\"$<$<BOOL:${MALICL_PROTOC}>:${MALICL_PROTOC}>\"")

malicl_add_test(capture_element LIBRARIES malicl::capture LABELS host)
malicl_add_test(capture_library KERNELS subject.cl LIBRARIES malicl::capture)

malicl_add_program(capture_subject tests capture_subject KERNELS subject.cl
    SOURCES subject.c subject_arguments.c subject_order.c LIBRARIES malicl::common)
malicl_add_python_test(capture_command NEEDS malicl_cli sample_hello_world)
malicl_add_python_test(replay_command NEEDS malicl_cli)
malicl_add_python_test(replay_tune NEEDS malicl_cli)

find_path(CLBLAST_INCLUDE_DIR clblast_c.h)
find_library(CLBLAST_LIBRARY clblast)
if(CLBLAST_INCLUDE_DIR AND CLBLAST_LIBRARY)
    malicl_add_program(capture_clblast_axpy tests capture_clblast_axpy SOURCES clblast_axpy.c
        LIBRARIES malicl::common "${CLBLAST_LIBRARY}")
    target_include_directories(capture_clblast_axpy SYSTEM PRIVATE "${CLBLAST_INCLUDE_DIR}")
endif()
# Slow, in that neither Oclgrind nor CLBlast is clean under the sanitizers.
malicl_add_python_test(capture_elsewhere NEEDS malicl_cli LABELS slow)
