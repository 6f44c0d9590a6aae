file(GLOB sources CONFIGURE_DEPENDS *.c)
malicl_add_command(report "show where a trace's time went, with advice"
    SOURCES ${sources} LIBRARIES malicl::trace malicl_dict malicl_layer_run)
