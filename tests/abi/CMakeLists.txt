# The headers of the optional libraries need no more than malicl::common, so all are checked always.
file(GLOB headers CONFIGURE_DEPENDS ../../common/include/malicl/*.h
    ../../common/*/include/malicl/*.h ../../routines/*/include/malicl/*.h
    ../../tools/*/include/malicl/*.h)
list(FILTER headers EXCLUDE REGEX "/routines/core/")
list(TRANSFORM headers REPLACE "/malicl/[^/]+$" "" OUTPUT_VARIABLE folders)
list(TRANSFORM headers REPLACE "^.*/([^/]+)$" "#include <malicl/\\1>\n")
string(JOIN "" includes ${headers})
file(CONFIGURE OUTPUT public_headers.h CONTENT "${includes}")

add_library(abi_layouts OBJECT layouts.c)
target_include_directories(abi_layouts PRIVATE ${folders} "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(abi_layouts PRIVATE malicl::opencl_headers)
malicl_set_warnings(abi_layouts)

malicl_add_test(version LABELS host shared)
target_compile_definitions(test_version PRIVATE PROJECT_VERSION="${PROJECT_VERSION}")
malicl_add_python_test(layouts LABELS host)
