/* Makes the loader serve a program wherever pkg-config puts it on the link line. This object stands
 * just ahead of libOpenCL, and is linked only if malicl-loader.pc asks for it with -u. It refers to
 * every call as a hidden symbol, which no shared library can supply, so the linker passes over
 * libOpenCL and goes on to the loader. */
#define ENTRY_POINT(type, name, ...) __attribute__((visibility("hidden"))) void name(void);
#include "../common/loader/entry_points.inc"

#define ENTRY_POINT(type, name, ...) name,
void (*const mcl_loader_claim[])(void) = {
#include "../common/loader/entry_points.inc"
};
