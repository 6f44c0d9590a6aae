add_library(malicl_command STATIC command.c)
target_include_directories(malicl_command PUBLIC .)
target_compile_definitions(malicl_command PUBLIC _GNU_SOURCE= _FILE_OFFSET_BITS=64)
target_link_libraries(malicl_command PUBLIC support_cli)
malicl_set_warnings(malicl_command)

malicl_add_program(malicl_cli tools malicl SOURCES main.c LIBRARIES malicl_command)
target_include_directories(malicl_cli PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_compile_definitions(malicl_cli PRIVATE MALICL_VERSION="${PROJECT_VERSION}")
file(GENERATE OUTPUT "${CMAKE_CURRENT_BINARY_DIR}/commands.inc"
    CONTENT "$<JOIN:$<TARGET_PROPERTY:malicl_cli,MALICL_COMMANDS>,\n>\n")

# malicl_add_command(NAME SUMMARY [SOURCES ...] [KERNELS ...] [LIBRARIES ...])
# Adds `malicl NAME`, which calls NAME_command(). The target is malicl_NAME_command.
function(malicl_add_command name summary)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;KERNELS;LIBRARIES")
    set(target malicl_${name}_command)
    add_library(${target} STATIC ${arg_SOURCES})
    target_link_libraries(${target} PRIVATE malicl_command ${arg_LIBRARIES})
    malicl_embed_kernels(${target} ${arg_KERNELS})
    malicl_set_warnings(${target})
    target_link_libraries(malicl_cli PRIVATE ${target})
    set_property(TARGET malicl_cli APPEND PROPERTY MALICL_COMMANDS "COMMAND(${name}, \"${summary}\")")
endfunction()
