malicl_add_test(camera LIBRARIES malicl::camera fake_mali_fixture LABELS host
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

# These need Linux's vivid driver. The stage `camera` of CI runs them in an emulated machine.
malicl_add_program(test_vivid tests test_vivid SOURCES test_vivid.c
    LIBRARIES malicl::camera fake_mali_fixture)
add_library(as_webcam MODULE as_webcam.c)
set_target_properties(as_webcam PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
malicl_set_warnings(as_webcam)
