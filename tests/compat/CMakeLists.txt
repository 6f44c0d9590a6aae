if(NOT MALICL_CXX)
    malicl_add_skipped_test(compat "install g++")
    return()
endif()

malicl_add_program(old_program tests old_program SOURCES old_program.cpp LIBRARIES malicl::compat)
malicl_add_program(old_pictures tests old_pictures
    SOURCES old_pictures.cpp LIBRARIES malicl::compat)
set_target_properties(old_program old_pictures PROPERTIES CXX_STANDARD 11)
malicl_add_python_test(compat)
