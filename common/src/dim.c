#include "internal.h"

#include <errno.h>
#include <inttypes.h>

static uint64_t or_one(uint64_t axis) {
    return axis ? axis : 1;
}

/* Moves past `word`, and past the white space on both sides of it. */
static bool skip(const char **at, const char *word) {
    static const char space[] = " \t\r\n";
    *at += strspn(*at, space);
    if (strncmp(*at, word, strlen(word)) != 0)
        return false;
    *at += strlen(word);
    *at += strspn(*at, space);
    return true;
}

static bool read_axis(const char **at, uint64_t *axis) {
    if (**at < '0' || **at > '9') /* strtoull would accept a sign */
        return false;
    char *end;
    errno = 0;
    *axis = strtoull(*at, &end, 10);
    *at = end;
    return errno == 0 && *axis != 0;
}

static cl_int parse(const char *text, const char *label, uint64_t axes[3]) {
    const char *at = text;
    if (skip(&at, label) && skip(&at, "{")) {
        size_t d = 0;
        do {
            if (!read_axis(&at, &axes[d]))
                return MCL_FAIL(MCL_ERROR_BAD_DATA,
                                "\"%.100s\": axis %zu must be a whole number from 1 to 2^64 - 1",
                                text, d + 1);
        } while (++d < 3 && skip(&at, ","));
        if (skip(&at, "}") && *at == '\0')
            return CL_SUCCESS;
    }
    return MCL_FAIL(MCL_ERROR_BAD_DATA, "\"%.100s\" is not of the form %s{x, y, z}", text, label);
}

#define DEFINE_DIM(kind, label)                                                                    \
    mcl_##kind##_dim mcl_##kind##_dim_normalize(mcl_##kind##_dim dim) {                            \
        return (mcl_##kind##_dim){or_one(dim.x), or_one(dim.y), or_one(dim.z)};                    \
    }                                                                                              \
    bool mcl_##kind##_dim_equal(mcl_##kind##_dim a, mcl_##kind##_dim b) {                          \
        return or_one(a.x) == or_one(b.x) && or_one(a.y) == or_one(b.y) &&                         \
               or_one(a.z) == or_one(b.z);                                                         \
    }                                                                                              \
    const char *mcl_##kind##_dim_format(mcl_##kind##_dim dim, char *text, size_t size) {           \
        snprintf(text, size, "%s{%" PRIu64 ", %" PRIu64 ", %" PRIu64 "}", label, or_one(dim.x),    \
                 or_one(dim.y), or_one(dim.z));                                                    \
        return text;                                                                               \
    }                                                                                              \
    cl_int mcl_##kind##_dim_parse(const char *text, mcl_##kind##_dim *dim) {                       \
        uint64_t axes[3] = {1, 1, 1};                                                              \
        MCL_TRY(parse(text, label, axes));                                                         \
        *dim = (mcl_##kind##_dim){axes[0], axes[1], axes[2]};                                      \
        return CL_SUCCESS;                                                                         \
    }

DEFINE_DIM(thread, "ThreadDim")
DEFINE_DIM(block, "BlockDim")
DEFINE_DIM(cluster, "ClusterDim")
