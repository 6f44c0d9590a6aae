# How the SDK's libraries are declared.

# A project that takes malicl in gets static libraries, whatever it builds itself, unless it sets
# MALICL_SHARED. Where malicl is the project, BUILD_SHARED_LIBS decides.
if(CMAKE_PROJECT_NAME MATCHES "^malicl(_common)?$")
    set(MALICL_SHARED "${BUILD_SHARED_LIBS}" CACHE INTERNAL "")
endif()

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

# A shared library exports what its public headers declare between MCL_BEGIN_DECLS and
# MCL_END_DECLS. Everything else is hidden, and so is each static library that is linked into it.
function(malicl_make_shared target)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/MaliclVersion.cmake")
    # Structs change between minor releases, so an old program must never load a new library.
    string(REGEX MATCH "^[0-9]+\\.[0-9]+" release ${malicl_version})
    set_target_properties(${target} PROPERTIES
        VERSION ${malicl_version} SOVERSION ${release} C_VISIBILITY_PRESET hidden
        DEFINE_SYMBOL MCL_BUILDING_SHARED
        LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/lib/malicl"
        INSTALL_RPATH "$ORIGIN" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL LINKER:--no-undefined)

    add_library(${target}_archive STATIC EXCLUDE_FROM_ALL $<TARGET_OBJECTS:${target}>)
    set_target_properties(${target}_archive PROPERTIES LINKER_LANGUAGE C
        INTERFACE_LINK_LIBRARIES "$<TARGET_PROPERTY:${target},LINK_LIBRARIES>")
    set_property(GLOBAL APPEND PROPERTY MALICL_SHARED_LIBRARIES ${target})
endfunction()

# malicl_add_library(NAME [STATIC|INTERNAL] SOURCES ... [KERNELS ...] [PUBLIC libraries...]
#                    [PRIVATE libraries...])
# Makes the library malicl::NAME, which is shared if MALICL_SHARED is on.
#   STATIC     keeps it static in every build.
#   INTERNAL   is for code that only the SDK's other libraries call. It is static, and its headers
#              are not installed. In a shared build, each library that uses it holds a hidden copy.
# In every build, malicl_NAME_archive is the same code as a static library.
function(malicl_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "STATIC;INTERNAL" "" "SOURCES;KERNELS;PUBLIC;PRIVATE")
    set(target malicl_${name})
    if(MALICL_SHARED AND NOT arg_STATIC AND NOT arg_INTERNAL)
        add_library(${target} SHARED ${arg_SOURCES})
        malicl_make_shared(${target})
    else()
        add_library(${target} STATIC ${arg_SOURCES})
        add_library(${target}_archive ALIAS ${target})
    endif()
    set_target_properties(${target} PROPERTIES
        POSITION_INDEPENDENT_CODE ON INTERFACE_MALICL_INTERNAL ${arg_INTERNAL})
    target_include_directories(${target} PRIVATE include)
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    malicl_embed_kernels(${target} ${arg_KERNELS})
    malicl_set_warnings(${target})
    malicl_publish_library(${name})
endfunction()
