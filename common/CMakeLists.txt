# Builds alone: copy this folder into a project and add_subdirectory() it.
cmake_minimum_required(VERSION 3.18)
project(malicl_common LANGUAGES C)

include(cmake/MaliclEmbed.cmake)
include(cmake/MaliclLibrary.cmake)
include(cmake/MaliclOpenCL.cmake)

if(NOT TARGET malicl::opencl_headers)
    message(FATAL_ERROR "malicl needs the OpenCL headers: install opencl-c-headers, "
        "or set OpenCL_INCLUDE_DIR to the folder that holds CL/cl.h")
endif()

option(MALICL_USE_LOADER "Find OpenCL at run time, and do not link libOpenCL"
    ${CMAKE_CROSSCOMPILING})
if(TARGET malicl::opencl_library AND NOT MALICL_USE_LOADER)
    set(opencl malicl::opencl_library)
elseif(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/loader")
    message(STATUS "malicl: programs will find OpenCL at run time")
    set(opencl malicl::loader)
elseif(TARGET malicl::opencl_library AND CMAKE_CROSSCOMPILING)
    set(opencl malicl::opencl_library)
else()
    message(FATAL_ERROR "malicl needs either its loader/ folder, or libOpenCL "
        "(ocl-icd-opencl-dev) with MALICL_USE_LOADER off")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(common SOURCES ${sources} PUBLIC malicl::opencl_headers ${opencl})

# The optional parts. Any of them may be left out of a copy.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/CMakeLists.txt$" "")
foreach(part IN LISTS parts)
    add_subdirectory(${part})
endforeach()
