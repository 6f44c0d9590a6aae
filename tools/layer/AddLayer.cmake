# malicl_add_layer(NAME SOURCES ... [LIBRARIES ...])
# Builds tools/libmalicl_NAME_layer.so, the target malicl_NAME_layer, for layer_prepare(NAME).
# It is never linked to an OpenCL library: it has to work over whichever the program uses. So of
# malicl::common it gets the archive alone, and may use the parts that make no OpenCL call.
function(malicl_add_layer name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
    set(target malicl_${name}_layer)
    add_library(${target} MODULE ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tools")
    target_link_libraries(${target} PRIVATE
        malicl_layer ${arg_LIBRARIES} "$<TARGET_FILE:malicl_common>")
    target_link_options(${target} PRIVATE -Wl,-Bsymbolic -Wl,-z,nodelete
        "-Wl,--version-script=${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
    malicl_set_warnings(${target})
    add_dependencies(${target} malicl_common)
    add_dependencies(malicl_cli ${target})
    set_property(GLOBAL APPEND PROPERTY MALICL_LAYERS ${target})
endfunction()
