# Two targets over all the programs:
#   programs   builds the samples and the tools
#   deploy     packs them, with the benchmarks, into the folder deploy/ to copy to a board

get_property(samples GLOBAL PROPERTY MALICL_PROGRAMS_samples)
get_property(tools GLOBAL PROPERTY MALICL_PROGRAMS_tools)
get_property(benchmarks GLOBAL PROPERTY MALICL_PROGRAMS_bench)
get_property(modules GLOBAL PROPERTY MALICL_MODULES)
get_property(files GLOBAL PROPERTY MALICL_SCRIPTS) # paths in the build tree

add_custom_target(programs)
foreach(target IN LISTS samples tools modules benchmarks)
    if(NOT target IN_LIST benchmarks)
        add_dependencies(programs ${target})
    endif()
    list(APPEND files $<TARGET_FILE:${target}>)
    # Where deploy.sh puts the libraries that a board may lack.
    if(target IN_LIST modules)
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$ORIGIN")
    else()
        set_property(TARGET ${target} APPEND PROPERTY BUILD_RPATH "$ORIGIN/../lib/malicl")
    endif()
endforeach()

add_custom_target(deploy
    COMMAND "${CMAKE_COMMAND}" -E env "CC=${CMAKE_C_COMPILER}" "SYSROOT=${CMAKE_SYSROOT}"
            "STRIP=${CMAKE_STRIP}" "READELF=${CMAKE_READELF}"
            "${PROJECT_SOURCE_DIR}/scripts/deploy.sh" "${PROJECT_BINARY_DIR}" ${files}
    VERBATIM)
