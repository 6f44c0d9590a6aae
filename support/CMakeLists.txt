# What the SDK's own programs share. Users of the library link none of it.
#   support_json     json_writer.h. It needs only libc, so a layer can link it.
#   support_cli      options.h, report.h and npy.h as well. It makes no OpenCL call.
#   sample_support   sample.h as well: the device, timing and the exit status.
add_library(support_json STATIC json_writer.c)
target_include_directories(support_json PUBLIC .)

add_library(support_cli STATIC npy.c options.c report.c)
target_link_libraries(support_cli PUBLIC support_json malicl::common m)

add_library(sample_support STATIC measure.c sample.c)
target_link_libraries(sample_support PUBLIC support_cli)

foreach(target support_json support_cli sample_support)
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    malicl_set_warnings(${target})
endforeach()
