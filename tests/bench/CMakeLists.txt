# This one has PoCL compile each routine as it does for users.
malicl_add_python_test(bench_report NEEDS bench_peak bench_sgemm fake_mali LABELS slow
    ENVIRONMENT POCL_WORK_GROUP_SPECIALIZATION=1)
