#include "internal.h"

#include <ctype.h>

static const struct {
    mcl_mali_arch arch;
    cl_uint warp;
    const char *models;
} families[] = {
    {MCL_MALI_BIFROST, 4, " G31 G51 G71 G72 "},
    {MCL_MALI_BIFROST, 8, " G52 G76 "},
    {MCL_MALI_VALHALL, 16, " G57 G68 G77 G78 G310 G510 G610 G710 G615 G715 "},
    {MCL_MALI_5TH_GEN, 16, " G620 G720 G625 G725 G925 G1 "},
};

#define DIGITS "0123456789"

/* The text after `brand` and its dash, or NULL if the name does not have that word. */
static const char *after_word(const char *name, const char *brand) {
    for (const char *at = strcasestr(name, brand); at; at = strcasestr(at + 1, brand)) {
        const char *rest = at + strlen(brand);
        if ((at == name || !isalnum((unsigned char)at[-1])) && !isalnum((unsigned char)*rest))
            return rest + strspn(rest, "- ");
    }
    return NULL;
}

/* The length of a "G610" or a "T860" at the start of `text`, or else 0. */
static size_t numbered_length(const char *text) {
    const size_t digits = text && (*text == 'G' || *text == 'T') ? strspn(text + 1, DIGITS) : 0;
    return digits ? 1 + digits : 0;
}

bool mcl_mali_is_among(const mcl_mali_info *mali, const char *models) {
    char word[sizeof mali->model + 2];
    snprintf(word, sizeof word, " %.*s ", (int)numbered_length(mali->model), mali->model);
    return strstr(models, word) != NULL;
}

mcl_mali_info mcl_mali_identify(const char *device_name) {
    mcl_mali_info mali = {.arch = MCL_MALI_NONE};
    const char *model = after_word(device_name, "Mali");
    const char *other = after_word(device_name, "Immortalis");
    if (!model || (!numbered_length(model) && numbered_length(other)))
        model = other;
    if (!model)
        return mali;
    if (strncmp(model, "LODX", 4) == 0) /* the RK3588's GPU under its code name */
        model = "G610";

    /* Suffixes are left off, as in "G310v1", "T860MP4" and "G1-Ultra", but for the automotive AE.
     */
    const size_t number = numbered_length(model);
    const size_t length = number ? number + (strncmp(model + number, "AE", 2) == 0 ? 2 : 0)
                                 : strspn(model, "ABCDEFGHIJKLMNOPQRSTUVWXYZ" DIGITS);
    memcpy(mali.model, model, mcl_size_min(length, sizeof mali.model - 1));
    mali.arch = MCL_MALI_UNKNOWN;

    if (number == 4 && model[0] == 'T' && model[1] >= '6' && model[1] <= '8') {
        mali.arch = MCL_MALI_MIDGARD;
        mali.warp = 1;
    }
    for (size_t i = 0; i < MCL_COUNT(families); i++) {
        if (mcl_mali_is_among(&mali, families[i].models)) {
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
