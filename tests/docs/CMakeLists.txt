malicl_add_python_test(docs LABELS slow ENVIRONMENT "MALICL_CC=${CMAKE_C_COMPILER}")
