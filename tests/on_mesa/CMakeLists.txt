# The runs themselves need the arm64 build and Mesa, and are a stage of CI. This tests their list.
malicl_add_python_test(run_list LABELS host)
