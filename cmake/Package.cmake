# `cpack` in the build folder makes a tarball and a .deb of the install, in a cross build too.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_CONTACT "The malicl authors")
set(CPACK_PACKAGE_FILE_NAME malicl-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR TGZ)
set(CPACK_SOURCE_IGNORE_FILES "/\\.git" "^${PROJECT_SOURCE_DIR}/build")

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
if(CMAKE_LIBRARY_ARCHITECTURE STREQUAL "aarch64-linux-gnu")
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE arm64)
elseif(CMAKE_LIBRARY_ARCHITECTURE STREQUAL "arm-linux-gnueabihf")
    set(CPACK_DEBIAN_PACKAGE_ARCHITECTURE armhf)
endif()

# No libOpenCL is among the dependencies: apt would meet that by replacing a vendor's.
list(FILTER system_libraries EXCLUDE REGEX "^(m|dl|rt|pthread|-.*|malicl.*)$")
list(TRANSFORM system_libraries REPLACE "^png16$" png)
list(TRANSFORM system_libraries REPLACE "(.+)" "lib\\1-dev")
list(TRANSFORM system_libraries REPLACE "^libz-dev$" zlib1g-dev)
list(REMOVE_DUPLICATES system_libraries)
string(JOIN ", " CPACK_DEBIAN_PACKAGE_DEPENDS libc6-dev opencl-c-headers ${system_libraries})

include(CPack)
