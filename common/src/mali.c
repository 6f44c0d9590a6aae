#include "internal.h"

#include <ctype.h>

static const struct {
    mcl_mali_arch arch;
    cl_uint warp;
    const char *models; /* each between spaces, so that G71 cannot match G710 */
} families[] = {
    {MCL_MALI_BIFROST, 4, " G31 G51 G71 G72 "},
    {MCL_MALI_BIFROST, 8, " G52 G76 "},
    {MCL_MALI_VALHALL, 16, " G57 G68 G77 G78 G78AE G310 G510 G610 G710 G615 G715 "},
    {MCL_MALI_5TH_GEN, 16, " G620 G720 G625 G725 G925 G1 "},
};

/* The text after "Mali-" or "Immortalis-", or NULL if the name has neither as a word. */
static const char *after_brand(const char *name) {
    static const char *const brands[] = {"Immortalis", "Mali"};
    const char *found = NULL;
    for (size_t i = 0; i < MCL_COUNT(brands); i++) {
        const char *brand = strcasestr(name, brands[i]);
        if (!brand || (brand != name && isalnum((unsigned char)brand[-1])))
            continue;
        const char *rest = brand + strlen(brands[i]);
        if (isalnum((unsigned char)*rest))
            continue;
        rest += strspn(rest, "- ");
        if (!found || isalpha((unsigned char)*rest)) /* "Mali-G720-Immortalis" has both */
            found = rest;
    }
    return found;
}

mcl_mali_info mcl_mali_identify(const char *device_name) {
    mcl_mali_info mali = {.arch = MCL_MALI_NONE};
    const char *model = after_brand(device_name);
    if (!model)
        return mali;
    if (strncmp(model, "LODX", 4) == 0) /* the RK3588's GPU under its code name */
        model = "G610";

    /* Capitals and digits only, which leaves off suffixes as in "G310v1" and "G1-Ultra". */
    const size_t length = strspn(model, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    memcpy(mali.model, model, mcl_size_min(length, sizeof mali.model - 1));
    mali.arch = MCL_MALI_UNKNOWN;

    if (length == 4 && model[0] == 'T' && model[1] >= '6' && model[1] <= '8') {
        mali.arch = MCL_MALI_MIDGARD;
        mali.warp = 1;
    }
    char word[sizeof mali.model + 2];
    snprintf(word, sizeof word, " %s ", mali.model);
    for (size_t i = 0; i < MCL_COUNT(families); i++) {
        if (strstr(families[i].models, word)) {
            mali.arch = families[i].arch;
            mali.warp = families[i].warp;
        }
    }
    return mali;
}

const char *mcl_mali_arch_name(mcl_mali_arch arch) {
    static const char *const names[] = {
        [MCL_MALI_NONE] = "not a Mali", [MCL_MALI_UNKNOWN] = "unknown architecture",
        [MCL_MALI_MIDGARD] = "Midgard", [MCL_MALI_BIFROST] = "Bifrost",
        [MCL_MALI_VALHALL] = "Valhall", [MCL_MALI_5TH_GEN] = "5th Gen",
    };
    return names[(size_t)arch < MCL_COUNT(names) ? arch : MCL_MALI_UNKNOWN];
}
