malicl_add_library(testing
    SOURCES src/case.c src/expect.c src/guarded.c src/suite.c src/values.c
    PUBLIC malicl::common PRIVATE m)
