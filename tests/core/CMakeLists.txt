malicl_add_test(core LIBRARIES malicl::core)
