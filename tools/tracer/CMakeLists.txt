include(../layer/AddLayer.cmake)
malicl_add_layer(trace SOURCES call.c commands.c details.c line.c objects.c output.c profiling.c
    work.c wrappers.c LIBRARIES malicl_dict support_json)

malicl_add_command(trace "record the OpenCL calls of any program"
    SOURCES trace_command.c LIBRARIES malicl_layer_run)
