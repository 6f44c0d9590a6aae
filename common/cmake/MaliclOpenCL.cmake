# Finds OpenCL on the machine that builds, for the SDK and for an installed copy of it alike.
#   malicl::opencl_headers   the headers
#   malicl::opencl_library   libOpenCL, if there is one

# The headers suit every architecture, so a cross build may take the host's.
find_path(OpenCL_INCLUDE_DIR CL/cl.h PATHS /usr/local/include /usr/include
    CMAKE_FIND_ROOT_PATH_BOTH)
# A vendor's driver often comes without the unversioned name.
find_library(OpenCL_LIBRARY NAMES OpenCL libOpenCL.so.1)

if(OpenCL_INCLUDE_DIR AND NOT TARGET malicl::opencl_headers)
    set(malicl_headers "${OpenCL_INCLUDE_DIR}")
    if(CMAKE_CROSSCOMPILING)
        # CL/ alone: the host's other headers must stay out of the target's sight.
        set(malicl_headers "${CMAKE_BINARY_DIR}/malicl-opencl-headers")
        file(COPY "${OpenCL_INCLUDE_DIR}/CL/" DESTINATION "${malicl_headers}/CL")
    endif()
    add_library(malicl::opencl_headers INTERFACE IMPORTED GLOBAL)
    target_include_directories(malicl::opencl_headers INTERFACE "${malicl_headers}")
endif()

if(OpenCL_LIBRARY AND NOT TARGET malicl::opencl_library)
    add_library(malicl::opencl_library UNKNOWN IMPORTED GLOBAL)
    set_target_properties(malicl::opencl_library PROPERTIES IMPORTED_LOCATION "${OpenCL_LIBRARY}")
endif()
