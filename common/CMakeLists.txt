# Builds alone: copy this folder into a project and add_subdirectory() it.
cmake_minimum_required(VERSION 3.18)
project(malicl_common LANGUAGES C)

include(cmake/MaliclEmbed.cmake)
include(cmake/MaliclLibrary.cmake)

find_package(OpenCL REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(common SOURCES ${sources} PUBLIC OpenCL::OpenCL)

# The optional parts. Any of them may be left out of a copy.
file(GLOB parts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/CMakeLists.txt$" "")
foreach(part IN LISTS parts)
    add_subdirectory(${part})
endforeach()
