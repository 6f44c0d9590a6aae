include(../layer/AddLayer.cmake)
set(shared ../trace/src) # the table, which the reader has too

malicl_add_layer(trace SOURCES call.c commands.c details.c line.c objects.c output.c profiling.c
    work.c wrappers.c ${shared}/dict.c LIBRARIES support_json)
target_include_directories(malicl_trace_layer PRIVATE ${shared})

malicl_add_command(trace "record the OpenCL calls of any program"
    SOURCES trace_command.c LIBRARIES malicl_layer_run malicl::trace support_cli)
target_include_directories(malicl_trace_command PRIVATE ${shared})
target_compile_definitions(malicl_trace_command PRIVATE _GNU_SOURCE= _FILE_OFFSET_BITS=64)
