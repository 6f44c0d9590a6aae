malicl_add_python_test(make_sysroot LABELS host slow)
