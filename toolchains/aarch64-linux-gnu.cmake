# 64-bit Arm Linux, as on an RK3588 or an Odroid N2. See docs/cross-compiling.md.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(malicl_triple aarch64-linux-gnu)
include("${CMAKE_CURRENT_LIST_DIR}/linux-cross.cmake")
