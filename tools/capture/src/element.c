#include "element.h"

#include <inttypes.h>
#include <malicl/half.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const mcl_element unknown = {MCL_ELEMENT_UNKNOWN, 1, 1};

static const struct {
    const char *name; /* NULL if only images hold it */
    cl_channel_type channel_type;
    mcl_element_class class;
    size_t size;
} types[] = {
    {"char", CL_SIGNED_INT8, MCL_ELEMENT_SIGNED, 1},
    {"short", CL_SIGNED_INT16, MCL_ELEMENT_SIGNED, 2},
    {"int", CL_SIGNED_INT32, MCL_ELEMENT_SIGNED, 4},
    {"long", 0, MCL_ELEMENT_SIGNED, 8},
    {"uchar", CL_UNSIGNED_INT8, MCL_ELEMENT_UNSIGNED, 1},
    {"ushort", CL_UNSIGNED_INT16, MCL_ELEMENT_UNSIGNED, 2},
    {"uint", CL_UNSIGNED_INT32, MCL_ELEMENT_UNSIGNED, 4},
    {"ulong", 0, MCL_ELEMENT_UNSIGNED, 8},
    {"half", CL_HALF_FLOAT, MCL_ELEMENT_FLOAT, 2},
    {"float", CL_FLOAT, MCL_ELEMENT_FLOAT, 4},
    {"double", 0, MCL_ELEMENT_FLOAT, 8},
    {NULL, CL_SNORM_INT8, MCL_ELEMENT_SNORM, 1},
    {NULL, CL_SNORM_INT16, MCL_ELEMENT_SNORM, 2},
    {NULL, CL_UNORM_INT8, MCL_ELEMENT_UNORM, 1},
    {NULL, CL_UNORM_INT16, MCL_ELEMENT_UNORM, 2},
};

mcl_element mcl_element_of_name(const char *type) {
    for (size_t i = 0; i < MCL_COUNT(types) && types[i].name; i++) {
        const size_t length = strlen(types[i].name);
        if (strncmp(type, types[i].name, length) != 0)
            continue;
        char *rest;
        const unsigned long lanes = strtoul(type + length, &rest, 10);
        if (lanes <= 16 && rest[strspn(rest, " *")] == '\0')
            return (mcl_element){types[i].class, types[i].size, lanes ? lanes : 1};
    }
    return unknown;
}

mcl_element mcl_element_of_image(cl_image_format format) {
    for (size_t i = 0; i < MCL_COUNT(types); i++)
        if (types[i].channel_type == format.image_channel_data_type)
            return (mcl_element){types[i].class, types[i].size, 1};
    return unknown;
}

/* Gives a lane's size, whether it is a float (whose 1 has a low byte of 0), whether it is a signed
 * integer, and the lanes that it has room for. For a struct it does not build. */
static const char probe_format[] =
    "%s\n"
    "kernel void malicl_probe(global uchar *out) {\n"
    "    typedef %.*s T;\n"
    "    union { T value; uchar bytes[sizeof(T)]; } one, half_of_minus_one;\n"
    "    one.value = (T)(1);\n"
    "    half_of_minus_one.value = (T)(-1) / (T)(2);\n"
    "    const int size = sizeof(T) / vec_step(T);\n"
    "    out[0] = size;\n"
    "    out[1] = one.bytes[0] == 0;\n"
    "    out[2] = half_of_minus_one.bytes[0] == 0;\n"
    "    out[3] = vec_step(T);\n"
    "}\n";

/* A vector of three has room for four, and only the compiler knows that the last is padding. */
static const char fourth_lane_format[] = "%s\n"
                                         "kernel void malicl_probe(global uchar *out) {\n"
                                         "    typedef %.*s T;\n"
                                         "    const T zero = (T)(0);\n"
                                         "    out[0] = zero.s3;\n"
                                         "}\n";

static bool has_fourth_lane(mcl_runtime *rt, const char *source, const char *options,
                            const char *type) {
    char *text;
    cl_program program;
    if (asprintf(&text, fourth_lane_format, source, (int)strcspn(type, "*"), type) < 0)
        return true;
    const mcl_program_desc desc = {.source = text, .options = options};
    const cl_int status = mcl_program_create(rt, &desc, &program);
    free(text);
    return status != CL_BUILD_PROGRAM_FAILURE;
}

static cl_int probe(mcl_runtime *rt, const char *source, const char *options, const char *type,
                    mcl_element *element) {
    char *text;
    if (asprintf(&text, probe_format, source, (int)strcspn(type, "*"), type) < 0)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(mcl_scope_own(rt->scope, text, free));

    const mcl_kernel_desc desc = {.name = "malicl_probe", .source = text, .options = options};
    cl_kernel kernel;
    cl_mem out;
    mcl_mapping mapping;
    MCL_TRY(mcl_kernel_create(rt, &desc, &kernel));
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 4}, &out));
    MCL_TRY(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {1}}, MCL_ARGS(mcl_arg_mem(out))));
    MCL_TRY_CL(clFinish(rt->queue));
    MCL_TRY(mcl_map(rt, out, CL_MAP_READ, &mapping));

    const uint8_t *answers = mapping.data;
    const mcl_element_class integer = answers[2] ? MCL_ELEMENT_SIGNED : MCL_ELEMENT_UNSIGNED;
    const mcl_element_class class = answers[1] ? MCL_ELEMENT_FLOAT : integer;
    const bool padded = answers[3] == 4 && !has_fourth_lane(rt, source, options, type);
    for (size_t i = 0; i < MCL_COUNT(types); i++)
        if (types[i].class == class && types[i].size == answers[0])
            *element = (mcl_element){class, types[i].size, padded ? 3 : answers[3]};
    return CL_SUCCESS;
}

mcl_element mcl_element_of_typedef(mcl_runtime *rt, const char *source, const char *options,
                                   const char *type) {
    mcl_element element = unknown;
    mcl_runtime *scratch;
    if (!*type || strcmp(type, "void*") == 0 || strncmp(type, "struct ", 7) == 0 ||
        mcl_runtime_nest(rt, &scratch) != CL_SUCCESS)
        return unknown;
    probe(scratch, source, options, type, &element);
    mcl_runtime_destroy(scratch);
    return element;
}

/* Every Mali, and every host that malicl builds for, is little-endian. */
static uint64_t unsigned_value(mcl_element element, const void *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, element.size);
    return bits;
}

static int64_t signed_value(mcl_element element, const void *bytes) {
    const uint64_t sign = UINT64_C(1) << (8 * element.size - 1);
    return (int64_t)((unsigned_value(element, bytes) ^ sign) - sign);
}

double mcl_element_value(mcl_element element, const void *bytes) {
    if (element.class == MCL_ELEMENT_UNORM)
        return (double)unsigned_value(element, bytes) /
               (element.size == 1 ? UINT8_MAX : UINT16_MAX);
    if (element.class == MCL_ELEMENT_SNORM)
        return (double)signed_value(element, bytes) / (element.size == 1 ? INT8_MAX : INT16_MAX);
    union {
        cl_half half;
        float single;
        double wide;
    } value;
    memcpy(&value, bytes, element.size);
    if (element.size == sizeof value.half)
        return mcl_half_to_float(value.half);
    return element.size == sizeof value.single ? value.single : value.wide;
}

void mcl_element_alter(mcl_element element, double tolerance, void *bytes) {
    if (element.class != MCL_ELEMENT_FLOAT) {
        const bool normalized = mcl_element_is_real(element);
        ((uint8_t *)bytes)[normalized ? element.size - 1 : 0] ^= normalized ? 0x80 : 1;
        return;
    }
    const double old = mcl_element_value(element, bytes);
    const double wide = isfinite(old) ? -old - copysign(1 + 2 * tolerance, old) : 1;
    const float single = (float)wide;
    const cl_half half = cl_half_from_float(single, CL_HALF_RTE);
    memcpy(bytes,
           element.size == sizeof half     ? &half
           : element.size == sizeof single ? (const void *)&single
                                           : &wide,
           element.size);
}

mcl_element_text mcl_element_print(mcl_element element, const void *bytes) {
    mcl_element_text out;
    if (mcl_element_is_real(element))
        snprintf(out.text, sizeof out.text, "%.*g", element.size == 8 ? 17 : 9,
                 mcl_element_value(element, bytes));
    else if (element.class == MCL_ELEMENT_SIGNED)
        snprintf(out.text, sizeof out.text, "%" PRId64, signed_value(element, bytes));
    else if (element.class == MCL_ELEMENT_UNSIGNED)
        snprintf(out.text, sizeof out.text, "%" PRIu64, unsigned_value(element, bytes));
    else
        snprintf(out.text, sizeof out.text, "0x%02" PRIx64, unsigned_value(element, bytes));
    return out;
}
