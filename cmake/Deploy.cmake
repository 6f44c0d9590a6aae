# The folder deploy/ in the build tree, to copy to a board.

# malicl_add_deploy(TARGETS ... [FILES ...])
# Adds the target `deploy`. It packs the programs, stripped, at their places in the build tree, and
# puts the libraries that a board may lack in lib/malicl. FILES are paths in the build tree.
function(malicl_add_deploy)
    cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "TARGETS;FILES")
    foreach(target IN LISTS arg_TARGETS)
        list(APPEND arg_FILES $<TARGET_FILE:${target}>)
        get_target_property(run_path ${target} INSTALL_RPATH)
        if(NOT run_path MATCHES "ORIGIN")
            get_target_property(folder ${target} RUNTIME_OUTPUT_DIRECTORY)
            get_target_property(built_in ${target} BINARY_DIR)
            if(NOT folder)
                set(folder .)
            endif()
            get_filename_component(folder "${folder}" ABSOLUTE BASE_DIR "${built_in}")
            file(RELATIVE_PATH libraries "${folder}" "${CMAKE_BINARY_DIR}/lib/malicl")
            malicl_set_run_path(${target} "$ORIGIN/${libraries}")
        endif()
    endforeach()
    add_custom_target(deploy
        COMMAND "${CMAKE_COMMAND}" -E env "CC=${CMAKE_C_COMPILER}" "SYSROOT=${CMAKE_SYSROOT}"
                "STRIP=${CMAKE_STRIP}" "READELF=${CMAKE_READELF}"
                "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../scripts/deploy.sh" "${CMAKE_BINARY_DIR}"
                ${arg_FILES}
        VERBATIM)
endfunction()

# The SDK's own targets: `libraries` builds those, `programs` builds the samples and the tools, and
# `deploy` packs the programs with the benchmarks.
function(malicl_add_sdk_targets)
    get_property(samples GLOBAL PROPERTY MALICL_PROGRAMS_samples)
    get_property(tools GLOBAL PROPERTY MALICL_PROGRAMS_tools)
    get_property(benchmarks GLOBAL PROPERTY MALICL_PROGRAMS_bench)
    get_property(modules GLOBAL PROPERTY MALICL_MODULES)
    get_property(scripts GLOBAL PROPERTY MALICL_SCRIPTS)

    get_property(libraries GLOBAL PROPERTY MALICL_LIBRARIES)
    add_custom_target(libraries)
    add_dependencies(libraries ${libraries})
    add_custom_target(programs)
    foreach(target IN LISTS samples tools modules)
        add_dependencies(programs ${target})
    endforeach()
    malicl_add_deploy(TARGETS ${samples} ${tools} ${modules} ${benchmarks} FILES ${scripts})
endfunction()
