#include "internal.h"

typedef struct format_row {
    const char *name;
    cl_uint value;
    cl_uint size; /* channels of an order; bytes in a channel of a type, or in a packed pixel */
    bool packed;
} format_row;

#define ROW(value, size)                                                                           \
    { #value, value, size, false }
#define PACKED(value, size)                                                                        \
    { #value, value, size, true }

static const format_row orders[] = {
    ROW(CL_R, 1),
    ROW(CL_A, 1),
    ROW(CL_RG, 2),
    ROW(CL_RA, 2),
    ROW(CL_RGB, 3),
    ROW(CL_RGBA, 4),
    ROW(CL_BGRA, 4),
    ROW(CL_ARGB, 4),
    ROW(CL_INTENSITY, 1),
    ROW(CL_LUMINANCE, 1),
    ROW(CL_Rx, 2),
    ROW(CL_RGx, 3),
    ROW(CL_RGBx, 4),
    ROW(CL_DEPTH, 1),
    ROW(CL_sRGB, 3),
    ROW(CL_sRGBx, 4),
    ROW(CL_sRGBA, 4),
    ROW(CL_sBGRA, 4),
    ROW(CL_ABGR, 4),
    {"CL_DEPTH_STENCIL", 0x10BE, 2, false}, /* by number: headers differ on where it is defined */
};

static const format_row types[] = {
    ROW(CL_SNORM_INT8, 1),
    ROW(CL_SNORM_INT16, 2),
    ROW(CL_UNORM_INT8, 1),
    ROW(CL_UNORM_INT16, 2),
    PACKED(CL_UNORM_SHORT_565, 2),
    PACKED(CL_UNORM_SHORT_555, 2),
    PACKED(CL_UNORM_INT_101010, 4),
    ROW(CL_SIGNED_INT8, 1),
    ROW(CL_SIGNED_INT16, 2),
    ROW(CL_SIGNED_INT32, 4),
    ROW(CL_UNSIGNED_INT8, 1),
    ROW(CL_UNSIGNED_INT16, 2),
    ROW(CL_UNSIGNED_INT32, 4),
    ROW(CL_HALF_FLOAT, 2),
    ROW(CL_FLOAT, 4),
    PACKED(CL_UNORM_INT_101010_2, 4),
    {"CL_UNORM_INT24", 0x10DF, 4, true},
};

static format_row find_row(const format_row *rows, size_t count, cl_uint value) {
    for (size_t i = 0; i < count; i++)
        if (rows[i].value == value)
            return rows[i];
    return (format_row){.name = "unknown"};
}

const char *mcl_channel_order_name(cl_channel_order order) {
    return find_row(orders, MCL_COUNT(orders), order).name;
}

const char *mcl_channel_type_name(cl_channel_type type) {
    return find_row(types, MCL_COUNT(types), type).name;
}

size_t mcl_image_format_size(cl_image_format format) {
    const format_row order = find_row(orders, MCL_COUNT(orders), format.image_channel_order);
    const format_row type = find_row(types, MCL_COUNT(types), format.image_channel_data_type);
    return type.packed && order.size ? type.size : (size_t)order.size * type.size;
}

cl_int mcl_image_format_list(mcl_scope *scope, cl_context context, cl_mem_flags access,
                             cl_image_format **formats, size_t *count) {
    const cl_mem_flags flags = access ? access : CL_MEM_READ_WRITE;
    cl_uint length = 0;
    *count = 0;
    MCL_TRY_CL(clGetSupportedImageFormats(context, flags, CL_MEM_OBJECT_IMAGE2D, 0, NULL, &length));
    *formats = mcl_scope_alloc(scope, length, sizeof **formats);
    if (!*formats)
        return CL_OUT_OF_HOST_MEMORY;
    if (length > 0)
        MCL_TRY_CL(clGetSupportedImageFormats(context, flags, CL_MEM_OBJECT_IMAGE2D, length,
                                              *formats, NULL));
    *count = length;
    return CL_SUCCESS;
}

bool mcl_image_format_supported(cl_context context, cl_mem_flags access, cl_image_format format) {
    mcl_scope *scope;
    cl_image_format *formats;
    size_t count;
    bool found = false;
    if (mcl_scope_create(NULL, &scope) == CL_SUCCESS &&
        mcl_image_format_list(scope, context, access, &formats, &count) == CL_SUCCESS)
        for (size_t i = 0; i < count && !found; i++)
            found = formats[i].image_channel_order == format.image_channel_order &&
                    formats[i].image_channel_data_type == format.image_channel_data_type;
    mcl_scope_destroy(scope);
    return found;
}
