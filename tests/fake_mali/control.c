#include "fake_mali.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

const char *const fake_mali_profiles[4] = {"t860", "g52", "g610", "mesa"};

fake_mali_state *fake_mali(void) {
    /* Opened, not linked: the test's cl* calls have to go through a loader, as a user's do. */
    void *library = dlopen(FAKE_MALI_LIBRARY, RTLD_NOW);
    fake_mali_state *state = library ? dlsym(library, "fake_mali_driver_state") : NULL;
    if (!state) {
        fprintf(stderr, "%s\n", dlerror());
        abort();
    }
    return state;
}

fake_mali_state *fake_mali_reset(const char *profile) {
    fake_mali_state *state = fake_mali();
    *state = (fake_mali_state){
        .profile = profile, .live_objects = state->live_objects, .open_maps = state->open_maps};
    return state;
}
