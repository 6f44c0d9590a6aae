if(NOT TARGET malicl::imageio)
    malicl_add_skipped_test(imageio "install libpng-dev")
    return()
endif()

malicl_add_test(imageio LIBRARIES malicl::imageio LABELS host)
malicl_add_program(convert_picture tests convert_picture
    SOURCES convert_picture.c LIBRARIES malicl::imageio)
malicl_add_python_test(png_files LABELS host)
malicl_add_python_test(bmp_files LABELS host)
malicl_add_python_test(assets LABELS host slow)
if(MALICL_JPEG_INCLUDE_DIR AND MALICL_JPEG_LIBRARY)
    malicl_add_python_test(picture_files LABELS host)
else()
    malicl_add_skipped_test(picture_files "install libjpeg-dev and libexif-dev")
endif()

# MALICL_PNGSUITE names a folder with Willem van Schaik's PngSuite.
malicl_add_python_test(pngsuite LABELS host)
if(TEST pngsuite)
    set_tests_properties(pngsuite PROPERTIES SKIP_REGULAR_EXPRESSION "set MALICL_PNGSUITE")
endif()
