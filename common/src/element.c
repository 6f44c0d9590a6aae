#include "internal.h"

const char *mcl_type_name(mcl_type type) {
    static const char *const names[] = {"f32", "f16", "i8", "u8", "i32"};
    return (size_t)type < MCL_COUNT(names) ? names[type] : NULL;
}

size_t mcl_type_size(mcl_type type) {
    static const size_t sizes[] = {4, 2, 1, 1, 4};
    return (size_t)type < MCL_COUNT(sizes) ? sizes[type] : 0;
}

const char *mcl_activation_name(mcl_activation activation) {
    static const char *const names[] = {"identity", "relu",         "clamp",     "gelu",
                                        "silu",     "sigmoid",      "tanh",      "leaky_relu",
                                        "prelu",    "hard_sigmoid", "hard_swish"};
    return (size_t)activation < MCL_COUNT(names) ? names[activation] : NULL;
}
