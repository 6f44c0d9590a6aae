# malicl_embed_kernels(TARGET FILE.cl...)
#
# For each file, such as add.cl, TARGET can #include "add.cl.h", which defines the string `add_cl`.
# The header is made at build time, by running this same file as a script.

if(CMAKE_SCRIPT_MODE_FILE)
    # Characters, not one literal: C promises literals of only 4095 bytes, and escapes need no care.
    file(READ "${input}" hex HEX)
    string(REPEAT ".." 16 one_line)
    string(REGEX REPLACE "(${one_line})" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," characters "${hex}")
    file(WRITE "${output}" "static const char ${symbol}[] = {\n${characters}0};\n")
    return()
endif()

function(malicl_embed_kernels target)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${target}.kernels")
    foreach(kernel IN LISTS ARGN)
        get_filename_component(input "${kernel}" ABSOLUTE)
        get_filename_component(name "${kernel}" NAME)
        string(MAKE_C_IDENTIFIER "${name}" symbol)
        add_custom_command(
            OUTPUT "${folder}/${name}.h"
            COMMAND "${CMAKE_COMMAND}" "-Dinput=${input}" "-Doutput=${folder}/${name}.h"
                    "-Dsymbol=${symbol}" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            DEPENDS "${input}" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
            COMMENT "Embedding ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE "${folder}/${name}.h")
        target_include_directories(${target} PRIVATE "${folder}")
    endforeach()
endfunction()
