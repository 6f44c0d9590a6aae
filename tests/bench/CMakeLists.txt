malicl_add_python_test(bench_report NEEDS bench_peak bench_sgemm fake_mali LABELS slow)
