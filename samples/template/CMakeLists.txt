# The program is named after this folder, wherever it is copied to.
cmake_minimum_required(VERSION 3.18)
get_filename_component(name "${CMAKE_CURRENT_SOURCE_DIR}" NAME)
set(sources "") # beside main.c
set(kernels kernel.cl)
set(libraries "") # such as malicl::imageio or malicl::sgemm

# Under the SDK's samples/, it is one more sample.
if(COMMAND malicl_add_sample)
    malicl_add_sample(${name} SOURCES ${sources} KERNELS ${kernels} LIBRARIES ${libraries})
    return()
endif()

# Anywhere else it is a project of its own, which builds the parts of the SDK that it needs.
project(my_project LANGUAGES C)
set(MALICL_SDK "" CACHE PATH "The malicl source tree")
if(NOT EXISTS "${MALICL_SDK}/common/CMakeLists.txt")
    message(FATAL_ERROR "Say where the SDK's sources are: -DMALICL_SDK=/path/to/malicl")
endif()
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
add_subdirectory("${MALICL_SDK}" sdk EXCLUDE_FROM_ALL)

add_executable(program main.c ${sources})
set_target_properties(program PROPERTIES OUTPUT_NAME "${name}")
target_link_libraries(program PRIVATE sample_support ${libraries})
malicl_embed_kernels(program ${kernels})
malicl_add_deploy(TARGETS program) # `cmake --build . --target deploy` packs it for a board
