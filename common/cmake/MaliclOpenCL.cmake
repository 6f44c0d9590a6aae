# Finds OpenCL, for the SDK and for an installed copy of it alike.
#   malicl::opencl_headers   the headers alone
#   malicl::opencl           the headers, and libOpenCL; or malicl::loader in its place, if
#                            MALICL_USE_LOADER is on or there is no libOpenCL

# The headers suit every architecture, so a cross build may take the host's.
find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS /usr/local/include /usr/include
    CMAKE_FIND_ROOT_PATH_BOTH)
# A board often has the library without its unversioned name.
find_library(OpenCL_LIBRARY NAMES OpenCL libOpenCL.so.1)

string(CONCAT malicl_opencl_advice "malicl needs the OpenCL headers: install opencl-c-headers, "
    "or set OpenCL_INCLUDE_DIR to the folder that holds CL/cl.h")
if(TARGET malicl::opencl OR NOT EXISTS "${OpenCL_INCLUDE_DIR}/CL/cl.h")
    return()
endif()

set(malicl_headers "${OpenCL_INCLUDE_DIR}")
if(CMAKE_CROSSCOMPILING)
    # CL/ alone: the host's other headers must stay out of the target's sight.
    set(malicl_headers "${CMAKE_BINARY_DIR}/malicl-opencl-headers")
    file(COPY "${OpenCL_INCLUDE_DIR}/CL/" DESTINATION "${malicl_headers}/CL")
endif()
add_library(malicl::opencl_headers INTERFACE IMPORTED GLOBAL)
target_include_directories(malicl::opencl_headers INTERFACE "${malicl_headers}")

add_library(malicl::opencl INTERFACE IMPORTED GLOBAL)
target_link_libraries(malicl::opencl INTERFACE malicl::opencl_headers)
if(OpenCL_LIBRARY AND NOT MALICL_USE_LOADER)
    target_link_libraries(malicl::opencl INTERFACE "${OpenCL_LIBRARY}")
else()
    target_link_libraries(malicl::opencl INTERFACE malicl::loader)
endif()
