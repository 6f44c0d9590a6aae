add_library(sample_support STATIC measure.c options.c report.c sample.c)
target_include_directories(sample_support PUBLIC .)
target_link_libraries(sample_support PUBLIC malicl::common m)
malicl_set_warnings(sample_support)
