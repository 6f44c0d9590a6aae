# Builds alone: copy this folder into a project and add_subdirectory() it.
cmake_minimum_required(VERSION 3.18)
project(malicl_common LANGUAGES C)

include(cmake/MaliclEmbed.cmake)
include(cmake/MaliclLibrary.cmake)

option(MALICL_USE_LOADER "Find OpenCL at run time, and do not link libOpenCL"
    ${CMAKE_CROSSCOMPILING})
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/loader")
    set(MALICL_USE_LOADER OFF)
endif()
include(cmake/MaliclOpenCL.cmake)
if(NOT TARGET malicl::opencl)
    message(FATAL_ERROR "${malicl_opencl_advice}")
elseif(NOT OpenCL_LIBRARY AND NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/loader")
    message(FATAL_ERROR "malicl needs libOpenCL (ocl-icd-opencl-dev), or else its loader/ folder")
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(common SOURCES ${sources} PUBLIC malicl::opencl PRIVATE pthread)

# The optional parts. Any of them may be left out of a copy.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/CMakeLists.txt$" "")
foreach(part IN LISTS parts)
    add_subdirectory(${part})
endforeach()
