# malicl_add_layer(NAME SOURCES ... [LIBRARIES ...])
# Builds lib/malicl/NAME_layer.so, the target malicl_NAME_layer, for layer_prepare(NAME).
# It is never linked to an OpenCL library: it has to work over whichever the program uses. So of
# malicl::common it gets the archive alone, and may use the parts that make no OpenCL call.
function(malicl_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    set(target malicl_${name}_layer)
    malicl_add_module(${target} ${name}_layer SOURCES ${arg_SOURCES}
        LIBRARIES malicl_layer ${arg_LIBRARIES} "$<TARGET_FILE:malicl_common_archive>")
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic -Wl,-z,nodelete
        "-Wl,--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    add_dependencies(${target} malicl_common_archive)
    add_dependencies(malicl_cli ${target})
endfunction()
