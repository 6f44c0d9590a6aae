# How the SDK's libraries are declared.

function(malicl_set_warnings target)
    target_compile_features(${target} PRIVATE c_std_11)
    target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wundef -Wvla
        $<$<COMPILE_LANGUAGE:C>:-Wstrict-prototypes -Wmissing-prototypes>
        $<$<BOOL:${MALICL_WERROR}>:-Werror>)
endfunction()

# Makes the target malicl_NAME known as malicl::NAME, with its public headers in ./include.
function(malicl_publish_library name)
    set(target malicl_${name})
    set(headers "${CMAKE_CURRENT_SOURCE_DIR}/include")
    add_library(malicl::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES
        EXPORT_NAME ${name} INTERFACE_MALICL_HEADERS "${headers}")
    target_include_directories(${target} INTERFACE "$<BUILD_INTERFACE:${headers}>")
    set_property(GLOBAL APPEND PROPERTY MALICL_LIBRARIES ${target})
endfunction()

# malicl_add_library(NAME SOURCES ... [KERNELS ...] [PUBLIC libraries...] [PRIVATE libraries...])
# Makes the static library malicl::NAME.
function(malicl_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;PUBLIC;PRIVATE")
    set(target malicl_${name})
    add_library(${target} STATIC ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE include)
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    malicl_embed_kernels(${target} ${arg_KERNELS})
    malicl_set_warnings(${target})
    malicl_publish_library(${name})
endfunction()
