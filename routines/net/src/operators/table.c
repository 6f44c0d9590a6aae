#include "operator.h"

/* clang-format off */
#define OP(function, least, most) mcl_net_op_##function, least, most
#define FROM(input)               .fixed = ~0U << (input)
#define CONSTANTS                 FROM(0)

#define AUTO_PAD "auto_pad=NOTSET|SAME_UPPER|SAME_LOWER|VALID"
#define WINDOW   AUTO_PAD " dilations kernel_shape pads strides"
#define REDUCE   OP(reduce, 1, 2), "axes keepdims noop_with_empty_axes", FROM(1)

static const net_operator operators[] = {
    {"Conv",               OP(conv, 2, 3), WINDOW " group", FROM(1), .weights = NET_FILTERS},
    {"ConvTranspose",      OP(conv_transpose, 2, 3), WINDOW " group output_padding output_shape", FROM(1),
                           .weights = NET_TRANSPOSED_FILTERS},
    {"Gemm",               OP(gemm, 2, 3), "alpha beta transA transB", .weights = NET_MATRIX},
    {"MatMul",             OP(matmul, 2, 2), .weights = NET_MATRIX},

    {"Relu",               OP(curve, 1, 1), .code = MCL_RELU},
    {"LeakyRelu",          OP(curve, 1, 1), "alpha", .code = MCL_LEAKY_RELU},
    {"Sigmoid",            OP(curve, 1, 1), .code = MCL_SIGMOID},
    {"Tanh",               OP(curve, 1, 1), .code = MCL_TANH},
    {"HardSigmoid",        OP(curve, 1, 1), "alpha beta", .code = MCL_HARD_SIGMOID},
    {"HardSwish",          OP(curve, 1, 1), .code = MCL_HARD_SWISH},
    {"Swish",              OP(curve, 1, 1), "alpha", .code = MCL_SILU},
    {"Gelu",               OP(curve, 1, 1), "approximate=none|tanh", .code = MCL_GELU},
    {"Clip",               OP(clip, 1, 3), .attributes = "min max"},
    {"PRelu",              OP(map, 2, 2), .code = NET_PRELU, .since = 7},
    {"Softplus",           OP(map, 1, 1), .code = NET_SOFTPLUS},
    {"Mish",               OP(derived, 1, 1), .code = NET_MISH},
    {"Elu",                OP(derived, 1, 1), "alpha", .code = NET_ELU},

    {"Add",                OP(map, 2, 2), .code = NET_ADD},
    {"Sub",                OP(map, 2, 2), .code = NET_SUB},
    {"Mul",                OP(map, 2, 2), .code = NET_MUL},
    {"Div",                OP(map, 2, 2), .code = NET_DIV},
    {"Pow",                OP(power, 2, 2), .code = NET_POW},
    {"Sum",                OP(map, 1, 0), .code = NET_ADD},
    {"Mean",               OP(map, 1, 0), .code = NET_MEAN},
    {"Min",                OP(map, 1, 0), .code = NET_MIN},
    {"Max",                OP(map, 1, 0), .code = NET_MAX},
    {"Sqrt",               OP(map, 1, 1), .code = NET_SQRT},
    {"Exp",                OP(map, 1, 1), .code = NET_EXP},
    {"Log",                OP(map, 1, 1), .code = NET_LOG},
    {"Erf",                OP(map, 1, 1), .code = NET_ERF},
    {"Floor",              OP(map, 1, 1), .code = NET_FLOOR},
    {"Round",              OP(map, 1, 1), .code = NET_ROUND},
    {"Ceil",               OP(derived, 1, 1), .code = NET_CEIL},
    {"Neg",                OP(derived, 1, 1), .code = NET_NEG},
    {"Abs",                OP(derived, 1, 1), .code = NET_ABS},
    {"Reciprocal",         OP(derived, 1, 1), .code = NET_RECIPROCAL},

    {"BatchNormalization", OP(batch_norm, 5, 5), "epsilon momentum spatial=1 training_mode=0", .since = 7},
    {"InstanceNormalization", OP(normalize, 3, 3), "epsilon", .code = NET_GLOBAL},
    {"LayerNormalization", OP(normalize, 2, 3), .attributes = "axis epsilon stash_type"},
    {"Softmax",            OP(softmax, 1, 1), "axis", .code = NET_SOFTMAX},
    {"LogSoftmax",         OP(softmax, 1, 1), "axis", .code = NET_LOG_SOFTMAX},
    {"ReduceMean",         REDUCE, .code = NET_MEAN},
    {"ReduceSum",          REDUCE, .code = NET_ADD},
    {"ReduceProd",         REDUCE, .code = NET_MUL},
    {"ReduceMax",          REDUCE, .code = NET_MAX},
    {"ReduceMin",          REDUCE, .code = NET_MIN},
    {"ReduceL1",           REDUCE, .code = NET_L1},
    {"ReduceL2",           REDUCE, .code = NET_L2},
    {"ReduceSumSquare",    REDUCE, .code = NET_SUM_SQUARE},
    {"GlobalAveragePool",  OP(reduce, 1, 1), .code = NET_GLOBAL | NET_MEAN},
    {"GlobalMaxPool",      OP(reduce, 1, 1), .code = NET_GLOBAL | NET_MAX},

    {"MaxPool",            OP(pool, 1, 1), WINDOW " ceil_mode storage_order", .code = NET_MAX},
    {"AveragePool",        OP(pool, 1, 1), WINDOW " ceil_mode count_include_pad", .code = NET_ADD},
    {"Pad",                OP(pad, 1, 4), "mode=constant|reflect|edge|wrap pads value", FROM(1)},
    {"Gather",             OP(gather, 2, 2), "axis", FROM(1)},
    {"Upsample",           OP(resize, 1, 2), "mode=nearest|linear scales", FROM(1)},
    {"Resize",             OP(resize, 1, 4),
                           "mode=nearest|linear|cubic antialias axes cubic_coeff_a exclude_outside "
                           "extrapolation_value keep_aspect_ratio_policy=stretch "
                           "nearest_mode=round_prefer_floor|round_prefer_ceil|floor|ceil "
                           "coordinate_transformation_mode=half_pixel|pytorch_half_pixel|asymmetric|"
                           "align_corners|half_pixel_symmetric|tf_half_pixel_for_nn", FROM(1)},

    {"Identity",           OP(identity, 1, 1), .code = 0},
    {"Dropout",            OP(identity, 1, 3), "ratio seed", FROM(2), .since = 7},
    {"Cast",               OP(cast, 1, 1), .attributes = "to=1|2|3|4|5|6|7|9|10|11 saturate round_mode"},
    {"CastLike",           OP(cast, 2, 2), "saturate round_mode", .shapes_only = 2},
    {"Reshape",            OP(reshape, 2, 2), "allowzero", FROM(1)},
    {"Flatten",            OP(flatten, 1, 1), .attributes = "axis"},
    {"Squeeze",            OP(squeeze, 1, 2), "axes", FROM(1)},
    {"Unsqueeze",          OP(unsqueeze, 1, 2), "axes", FROM(1)},
    {"Transpose",          OP(transpose, 1, 1), .attributes = "perm"},
    {"Slice",              OP(slice, 1, 5), "starts ends axes", FROM(1)},
    {"Split",              OP(split, 1, 2), "axis split num_outputs", FROM(1), .many_outputs = true},
    {"Concat",             OP(concat, 1, 0), .attributes = "axis"},
    {"Expand",             OP(expand, 2, 2), FROM(1)},
    {"Tile",               OP(tile, 2, 2), FROM(1)},
    {"DepthToSpace",       OP(depth_to_space, 1, 1), .attributes = "blocksize mode=DCR|CRD"},
    {"SpaceToDepth",       OP(space_to_depth, 1, 1), .attributes = "blocksize mode=DCR|CRD"},

    /* What exporters leave of their arithmetic on shapes. */
    {"Constant",           OP(constant, 0, 1), .attributes = "value value_float value_floats value_int value_ints"},
    {"ConstantOfShape",    OP(fill, 1, 1), "value", CONSTANTS},
    {"Shape",              OP(shape, 1, 1), "start end", .shapes_only = 1},
    {"Size",               OP(shape, 1, 1), .code = NET_MUL, .shapes_only = 1},
    {"Range",              OP(range, 3, 3), "stash_type", CONSTANTS},
    {"Equal",              OP(map, 2, 2), .code = NET_EQUAL, CONSTANTS},
    {"Less",               OP(map, 2, 2), .code = NET_LESS, CONSTANTS},
    {"Greater",            OP(derived, 2, 2), .code = NET_GREATER, CONSTANTS},
    {"Not",                OP(derived, 1, 1), .code = NET_NOT, CONSTANTS},
    {"And",                OP(map, 2, 2), .code = NET_MIN, CONSTANTS},
    {"Or",                 OP(map, 2, 2), .code = NET_MAX, CONSTANTS},
    {"Where",              OP(map, 3, 3), .code = NET_WHERE, CONSTANTS},
    {"Mod",                OP(map, 2, 2), "fmod=0", .code = NET_MOD, CONSTANTS},
    {"Sin",                OP(map, 1, 1), .code = NET_SIN, CONSTANTS},
    {"Cos",                OP(map, 1, 1), .code = NET_COS, CONSTANTS},
};
/* clang-format on */

const net_operator *mcl_net_find_operator(const MaliclOnnx__Node *proto) {
    for (size_t i = 0; i < MCL_COUNT(operators) && net_is_standard(proto->domain); i++)
        if (strcmp(operators[i].name, proto->type) == 0)
            return &operators[i];
    return NULL;
}
