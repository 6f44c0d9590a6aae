/* dlsym, for programs that open libmali themselves: most that are made for Mali do.
 *
 * The C library finds RTLD_NEXT from its return address, so other look-ups must be passed on by a
 * tail call. The build optimises this file for that in every configuration, and keeps sanitizers
 * out of it, since they call dlsym before they have started. */
#include "route.h"

#include <dlfcn.h>
#include <stdatomic.h>

typedef void *(*dlsym_fn)(void *library, const char *name);

__attribute__((noinline)) static dlsym_fn next_dlsym(void) {
    /* Its version since glibc 2.34, then on AArch64, 32-bit Arm and x86-64 before that. */
    static const char *const versions[] = {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.4", "GLIBC_2.2.5"};
    static _Atomic dlsym_fn known;
    union {
        dlsym_fn function;
        void *symbol;
    } found = {atomic_load(&known)};
    for (size_t i = 0; i < MCL_COUNT(versions) && !found.symbol; i++) {
        found.symbol = dlvsym(RTLD_NEXT, "dlsym", versions[i]);
        atomic_store(&known, found.function);
    }
    return found.function;
}

void *real_dlsym(void *library, const char *name) {
    return next_dlsym()(library, name);
}

LAYER_EXPORT void *dlsym(void *restrict handle, const char *restrict name) {
    if (handle == RTLD_NEXT || handle == RTLD_DEFAULT || name[0] != 'c' || name[1] != 'l')
        return next_dlsym()(handle, name);
    void *symbol = real_dlsym(handle, name);
    return symbol ? preload_substitute(handle, name, symbol) : NULL;
}
