# How the SDK's own folders and programs are declared.

# malicl_add_folders(PARENT [FIRST names...])
# Adds every folder of PARENT that has a CMakeLists.txt. Their build files go under obj/, which
# leaves names such as samples/sgemm free for the programs themselves.
function(malicl_add_folders parent)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "FIRST")
    set(root "${PROJECT_SOURCE_DIR}/${parent}")
    file(GLOB names CONFIGURE_DEPENDS RELATIVE "${root}" "${root}/*/CMakeLists.txt")
    list(TRANSFORM names REPLACE "/CMakeLists.txt$" "")
    list(PREPEND names ${arg_FIRST})
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
        add_subdirectory("${root}/${name}" "${PROJECT_BINARY_DIR}/obj/${parent}/${name}")
    endforeach()
endfunction()

# malicl_set_run_path(TARGET FOLDER...)
# Gives the file one run path for the build tree, a deployed folder and an installed tree alike.
# If they differed, CMake would pad the built file's with an empty entry, which stands for the
# current folder.
function(malicl_set_run_path target)
    set_property(TARGET ${target} APPEND PROPERTY INSTALL_RPATH ${ARGN})
    set_target_properties(${target} PROPERTIES
        BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH_USE_LINK_PATH ON)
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
    if(NOT folder MATCHES "^tests")
        malicl_set_run_path(${target} "$ORIGIN/../lib/malicl")
    endif()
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
    malicl_set_run_path(${target} "$ORIGIN")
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

# A shared library hides its private functions. The programs in these folders may call them, as a
# library's own tests do, and so they get the static archives too, after the shared libraries.
function(malicl_link_private_code)
    get_property(shared GLOBAL PROPERTY MALICL_SHARED_LIBRARIES)
    if(NOT shared)
        return()
    endif()
    list(TRANSFORM shared APPEND _archive OUTPUT_VARIABLE archives)
    foreach(folder IN LISTS ARGN)
        get_property(programs GLOBAL PROPERTY MALICL_PROGRAMS_${folder})
        foreach(program IN LISTS programs)
            target_link_libraries(${program} PRIVATE -Wl,--as-needed ${shared}
                -Wl,--start-group ${archives} -Wl,--end-group)
        endforeach()
    endforeach()
endfunction()
