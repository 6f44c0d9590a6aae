#include "decode.h"

#include <string.h>

static cl_int decode_size(uint64_t value, size_t *size) {
    *size = (size_t)value;
    if (value >= SIZE_MAX)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a size of %llu is past what this host can address",
                        (unsigned long long)value);
    return CL_SUCCESS;
}

static cl_int decode_text(mcl_scope *scope, ProtobufCBinaryData bytes, const char **text) {
    char *copy = mcl_scope_alloc(scope, bytes.len + 1, 1);
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    if (bytes.len)
        memcpy(copy, bytes.data, bytes.len);
    *text = copy;
    return CL_SUCCESS;
}

static cl_int decode_program(mcl_scope *scope, const Malicl__Program *from, mcl_capture *capture) {
    if (from->source.len)
        MCL_TRY(decode_text(scope, from->source, &capture->source));
    capture->binary = from->binary.len ? from->binary.data : NULL;
    capture->binary_size = from->binary.len;
    return decode_text(scope, from->options, &capture->options);
}

static cl_int decode_range(const Malicl__Launch *from, mcl_capture *capture) {
    const size_t count = from->n_global;
    if (count < 1 || count > 3 || from->n_offset != count ||
        (from->n_local && from->n_local != count))
        return MCL_FAIL_DAMAGED("its sizes do not make a range of 1 to 3 dimensions");
    capture->dimensions = (cl_uint)count;
    for (size_t d = 0; d < count; d++) {
        MCL_TRY(decode_size(from->offset[d], &capture->offset[d]));
        MCL_TRY(decode_size(from->global[d], &capture->global[d]));
        if (from->n_local)
            MCL_TRY(decode_size(from->local[d], &capture->local[d]));
    }
    return CL_SUCCESS;
}

static cl_int decode_block(const Malicl__Block *from, mcl_capture_block *block) {
    if (from->size == 0 || (from->access != CL_MEM_READ_WRITE && from->access != CL_MEM_READ_ONLY &&
                            from->access != CL_MEM_WRITE_ONLY))
        return MCL_FAIL_DAMAGED("a block has no size or no valid access");
    block->access = from->access;
    block->is_image = from->is_image;
    return decode_size(from->size, &block->size);
}

static cl_int decode_image(const Malicl__Image *from, bool own_pixels, mcl_capture_arg *arg) {
    arg->kind = MCL_CAPTURE_ARG_IMAGE;
    arg->image.format = (cl_image_format){from->channel_order, from->channel_type};
    MCL_TRY(decode_size(from->width, &arg->image.width));
    MCL_TRY(decode_size(from->height, &arg->image.height));
    MCL_TRY(decode_size(from->row_pitch, &arg->image.row_pitch));
    const size_t row = mcl_size_mul(arg->image.width, mcl_image_format_size(arg->image.format));
    const size_t pitch = arg->image.row_pitch;
    if (row == 0 || row > pitch || (own_pixels && row != pitch) ||
        mcl_size_mul(pitch, arg->image.height) != arg->size)
        return MCL_FAIL_DAMAGED("an image's format and shape do not give its size");
    return CL_SUCCESS;
}

static cl_int decode_memory(const Malicl__Memory *from, const mcl_capture *capture,
                            mcl_capture_arg *arg) {
    if (from->block >= capture->block_count)
        return MCL_FAIL_DAMAGED("an argument names block %u, which is not there", from->block);
    const mcl_capture_block *block = &capture->blocks[from->block];
    if (from->size == 0 || from->size > block->size || from->offset > block->size - from->size ||
        (block->is_image && (!from->image || from->size != block->size)))
        return MCL_FAIL_DAMAGED("an argument does not fit block %u", from->block);
    arg->kind = MCL_CAPTURE_ARG_BUFFER;
    arg->block = from->block;
    arg->offset = (size_t)from->offset;
    arg->size = (size_t)from->size;
    return from->image ? decode_image(from->image, block->is_image, arg) : CL_SUCCESS;
}

static cl_int decode_arg(const Malicl__Argument *from, const mcl_capture *capture,
                         mcl_capture_arg *arg) {
    arg->name = from->name;
    arg->type = from->type;
    switch (from->kind_case) {
    case MALICL__ARGUMENT__KIND_VALUE:
        arg->kind = MCL_CAPTURE_ARG_VALUE;
        arg->value = from->value.data;
        arg->size = from->value.len;
        return arg->size ? CL_SUCCESS : MCL_FAIL_DAMAGED("an argument's value is empty");
    case MALICL__ARGUMENT__KIND_LOCAL_SIZE:
        arg->kind = MCL_CAPTURE_ARG_LOCAL;
        return decode_size(from->local_size, &arg->size);
    case MALICL__ARGUMENT__KIND_SAMPLER:
        arg->kind = MCL_CAPTURE_ARG_SAMPLER;
        arg->sampler.normalized_coordinates = from->sampler->normalized_coordinates;
        arg->sampler.addressing_mode = from->sampler->addressing_mode;
        arg->sampler.filter_mode = from->sampler->filter_mode;
        return CL_SUCCESS;
    case MALICL__ARGUMENT__KIND_NULL_BUFFER:
        arg->kind = MCL_CAPTURE_ARG_NULL_BUFFER;
        return CL_SUCCESS;
    case MALICL__ARGUMENT__KIND_MEMORY:
        return decode_memory(from->memory, capture, arg);
    default:
        return MCL_FAIL_DAMAGED("an argument has no kind");
    }
}

/* Every block is used, and the arguments that name one image agree on its shape. */
static cl_int check_users(const mcl_capture *capture, size_t block) {
    const mcl_capture_arg *first = NULL;
    for (size_t i = 0; i < capture->arg_count; i++) {
        const mcl_capture_arg *arg = &capture->args[i];
        if (!mcl_capture_arg_is_memory(arg) || arg->block != block)
            continue;
        first = first ? first : arg;
        if (capture->blocks[block].is_image &&
            memcmp(&arg->image, &first->image, sizeof arg->image) != 0)
            return MCL_FAIL_DAMAGED("the image in block %zu has two shapes", block);
    }
    return first ? CL_SUCCESS : MCL_FAIL_DAMAGED("no argument uses block %zu", block);
}

static cl_int decode_args(mcl_scope *scope, const Malicl__Launch *from, mcl_capture *capture) {
    if (from->n_arguments > MCL_CAPTURE_MAX_ARGS || from->n_blocks > from->n_arguments)
        return MCL_FAIL_DAMAGED("it has too many arguments or blocks");
    mcl_capture_block *blocks = mcl_scope_alloc(scope, from->n_blocks, sizeof *blocks);
    mcl_capture_arg *args = mcl_scope_alloc(scope, from->n_arguments, sizeof *args);
    if (!blocks || !args)
        return CL_OUT_OF_HOST_MEMORY;
    capture->blocks = blocks;
    capture->block_count = from->n_blocks;
    capture->args = args;
    capture->arg_count = from->n_arguments;
    for (size_t i = 0; i < from->n_blocks; i++)
        MCL_TRY(decode_block(from->blocks[i], &blocks[i]));
    for (size_t i = 0; i < from->n_arguments; i++)
        MCL_TRY(decode_arg(from->arguments[i], capture, &args[i]));
    for (size_t i = 0; i < from->n_blocks; i++)
        MCL_TRY(check_users(capture, i));
    return CL_SUCCESS;
}

cl_int mcl_capture_decode(mcl_scope *scope, const Malicl__Launch *launch, mcl_capture *capture) {
    if (!launch || !*launch->kernel || !launch->program || !launch->device)
        return MCL_FAIL_DAMAGED("it names no kernel, program or device");
    capture->kernel = launch->kernel;
    capture->device.name = launch->device->name;
    capture->device.vendor = launch->device->vendor;
    capture->device.platform_name = launch->device->platform;
    capture->device.device_version = launch->device->version;
    capture->device.driver_version = launch->device->driver_version;
    capture->limits = (const char *const *)launch->limits;
    capture->limit_count = launch->n_limits;
    MCL_TRY(decode_program(scope, launch->program, capture));
    MCL_TRY(decode_range(launch, capture));
    return decode_args(scope, launch, capture);
}
