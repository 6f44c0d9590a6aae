# How the SDK's own folders and programs are declared.

# malicl_add_folders(PARENT [FIRST names...] [EXCEPT names...])
# Adds every folder of PARENT that has a CMakeLists.txt. Their build files go under obj/, which
# leaves names such as samples/sgemm free for the programs themselves.
function(malicl_add_folders parent)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FIRST;EXCEPT")
    set(root "${PROJECT_SOURCE_DIR}/${parent}")
    file(GLOB names CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*/CMakeLists.txt")
    list(TRANSFORM names REPLACE "/CMakeLists.txt$" "")
    list(PREPEND names ${arg_FIRST})
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        if(NOT name IN_LIST arg_EXCEPT)
            add_subdirectory("${root}/${name}" "${PROJECT_BINARY_DIR}/obj/${parent}/${name}")
        endif()
    endforeach()
endfunction()

# malicl_add_program(TARGET FOLDER NAME [SOURCES ...] [KERNELS ...] [LIBRARIES ...])
# Builds FOLDER/NAME in the build tree.
function(malicl_add_program target folder name)
    cmake_parse_arguments(PARSE_ARGV 3 arg "" "" "SOURCES;KERNELS;LIBRARIES")
    add_executable(${target} ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES
        OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/${folder}")
    target_link_libraries(${target} PRIVATE ${arg_LIBRARIES} m)
    malicl_embed_kernels(${target} ${arg_KERNELS})
    malicl_set_warnings(${target})
    set_property(GLOBAL APPEND PROPERTY MALICL_PROGRAMS_${folder} ${target})
endfunction()

# malicl_add_module(TARGET NAME [SOURCES ...] [LIBRARIES ...])
# Builds lib/malicl/NAME.so, which is ../lib/malicl from the malicl command wherever that is put.
function(malicl_add_module target name)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "SOURCES;LIBRARIES")
    add_library(${target} MODULE ${arg_SOURCES})
    set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
        LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib/malicl")
    target_link_libraries(${target} PRIVATE malicl::opencl_headers ${arg_LIBRARIES})
    malicl_set_warnings(${target})
    set_property(GLOBAL APPEND PROPERTY MALICL_MODULES ${target})
endfunction()

# malicl_add_sample(NAME [SOURCES ...] [KERNELS ...] [LIBRARIES ...])
# Builds samples/NAME from main.c, unless it needs a part of the SDK that is turned off.
function(malicl_add_sample name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;KERNELS;LIBRARIES")
    foreach(library IN LISTS arg_LIBRARIES)
        if(library MATCHES "^malicl::" AND NOT TARGET ${library})
            return()
        endif()
    endforeach()
    malicl_add_program(sample_${name} samples ${name} SOURCES main.c ${arg_SOURCES}
        KERNELS ${arg_KERNELS} LIBRARIES sample_support ${arg_LIBRARIES})
endfunction()
