# The target `reference` has Doxygen write docs/html from every library's public headers. It
# fails if a function, a type or a macro has no comment. A member may go without one.
find_package(Doxygen QUIET)
if(NOT DOXYGEN_FOUND)
    return()
endif()

get_property(libraries GLOBAL PROPERTY MALICL_LIBRARIES)
set(folders "")
foreach(target IN LISTS libraries)
    get_property(headers TARGET ${target} PROPERTY INTERFACE_MALICL_HEADERS)
    get_property(internal TARGET ${target} PROPERTY INTERFACE_MALICL_INTERNAL)
    if(NOT internal)
        list(APPEND folders "${headers}")
    endif()
endforeach()

set(DOXYGEN_INPUT_FILTER "python3 scripts/doc_comments.py")
set(DOXYGEN_PREDEFINED MCL_BEGIN_DECLS= MCL_END_DECLS= CL_CALLBACK= "MCL_PRINTF(a,b)=")
set(DOXYGEN_EXCLUDE_SYMBOLS "MALICL_*_H" "CL_*" "MCL_*_DECLS" malicl_compat)
set(DOXYGEN_STRIP_FROM_PATH ${folders})
set(DOXYGEN_HAVE_DOT NO)
foreach(setting MACRO_EXPANSION EXPAND_ONLY_PREDEF OPTIMIZE_OUTPUT_FOR_C TYPEDEF_HIDES_STRUCT
        EXTRACT_STATIC JAVADOC_AUTOBRIEF QUIET)
    set(DOXYGEN_${setting} YES)
endforeach()
set(DOXYGEN_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/docs")
set(DOXYGEN_WARN_LOGFILE "${PROJECT_BINARY_DIR}/reference.log")
doxygen_add_docs(doxygen ${folders} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
add_custom_target(reference DEPENDS doxygen VERBATIM
    COMMAND sh -c [[! grep -vF '(variable) of struct' "$0"]] "${DOXYGEN_WARN_LOGFILE}")
