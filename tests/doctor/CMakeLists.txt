malicl_add_python_test(doctor NEEDS malicl_doctor_command ENVIRONMENT "CC=${CMAKE_C_COMPILER}")
