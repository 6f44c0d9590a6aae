# What the toolchain files share. They set CMAKE_SYSTEM_PROCESSOR and malicl_triple.
# Give -DCMAKE_SYSROOT=FOLDER to build against a board's libraries, its glibc included.

set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_LIBRARY_ARCHITECTURE ${malicl_triple})
if(NOT CMAKE_C_COMPILER)
    set(CMAKE_C_COMPILER ${malicl_triple}-gcc)
endif()
if(NOT CMAKE_CXX_COMPILER)
    set(CMAKE_CXX_COMPILER ${malicl_triple}-g++)
endif()

if(CMAKE_SYSROOT)
    # Giving it a type makes a relative path from the command line absolute.
    set(CMAKE_SYSROOT "${CMAKE_SYSROOT}" CACHE PATH "The board's headers and libraries")
    set(malicl_root "${CMAKE_SYSROOT}")
    include("${CMAKE_CURRENT_LIST_DIR}/use-sysroot.cmake")
    set(ENV{PKG_CONFIG_SYSROOT_DIR} "${malicl_root}")
else()
    set(malicl_root /usr/${malicl_triple})
endif()

# Programs come from the host. All else comes from the root, or from CMAKE_FIND_ROOT_PATH.
list(APPEND CMAKE_FIND_ROOT_PATH "${malicl_root}")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
string(JOIN : malicl_folders "${malicl_root}/usr/lib/${malicl_triple}/pkgconfig"
    "${malicl_root}/usr/lib/pkgconfig" "${malicl_root}/usr/share/pkgconfig")
set(ENV{PKG_CONFIG_LIBDIR} "${malicl_folders}")

# With qemu-user installed, ctest runs the tests that need no device.
find_program(MALICL_QEMU NAMES qemu-${CMAKE_SYSTEM_PROCESSOR} qemu-${CMAKE_SYSTEM_PROCESSOR}-static)
if(MALICL_QEMU AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    set(CMAKE_CROSSCOMPILING_EMULATOR "${MALICL_QEMU}" -L "${malicl_root}")
endif()
