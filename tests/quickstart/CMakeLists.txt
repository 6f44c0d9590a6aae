malicl_add_python_test(quickstart LABELS host slow)
