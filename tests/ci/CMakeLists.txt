malicl_add_python_test(ci_checks LABELS host)
