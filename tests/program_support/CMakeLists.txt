# The tests of support/. The folder tests/support holds what the tests themselves share.
if(TARGET support_cli)
    malicl_add_test(program_support LIBRARIES support_cli LABELS host)
endif()
