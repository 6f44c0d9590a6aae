malicl_add_command(report "show where a trace's time went, with advice"
    SOURCES advice.c general_rules.c mali_rules.c print.c report_command.c sheet.c summary.c
    LIBRARIES malicl::trace support_cli)
target_include_directories(malicl_report_command PRIVATE ../trace/src) # its table
target_compile_definitions(malicl_report_command PRIVATE _GNU_SOURCE=)
