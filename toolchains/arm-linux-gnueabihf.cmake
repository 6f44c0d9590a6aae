# 32-bit Arm Linux with hardware floats, as on an Odroid XU4. See docs/cross-compiling.md.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(malicl_triple arm-linux-gnueabihf)
include("${CMAKE_CURRENT_LIST_DIR}/linux-cross.cmake")
