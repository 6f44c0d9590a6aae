/* Scenarios about what a launch is made of. */
#include "subject.h"

#include <stdlib.h>

enum {
    WIDTH = 16,
    HEIGHT = 5,
    PITCH = WIDTH + 3, /* pixels */
    PART = 256         /* words in a step between sub-buffers; a multiple of the usual alignments */
};

static cl_int everything(subject *s) {
    float pixels[HEIGHT][PITCH][4], weights[HEIGHT];
    for (int y = 0; y < HEIGHT; y++) {
        weights[y] = (float)(y + 1);
        for (int i = 0; i < PITCH * 4; i++)
            pixels[y][i / 4][i % 4] = (float)(y * 100 + i);
    }
    mcl_image_desc image = {WIDTH,
                            HEIGHT,
                            {CL_RGBA, CL_FLOAT},
                            CL_MEM_READ_ONLY,
                            .data = pixels,
                            .row_pitch = sizeof pixels[0]};
    const mcl_buffer_desc hidden = {sizeof weights, CL_MEM_READ_ONLY, .device_only = true,
                                    .data = weights};
    cl_mem out, constants, in, marked;
    cl_kernel kernel;
    cl_int status;
    MCL_TRY(subject_buffer(s, (size_t)WIDTH * HEIGHT, &out));
    MCL_TRY(mcl_buffer_create(s->rt, &hidden, &constants));
    MCL_TRY(mcl_image_create(s->rt, &image, &in));
    const cl_uint zeros[HEIGHT][WIDTH] = {{0}};
    image = (mcl_image_desc){
        WIDTH, HEIGHT, {CL_RGBA, CL_UNSIGNED_INT8}, CL_MEM_WRITE_ONLY, .data = zeros};
    MCL_TRY(mcl_image_create(s->rt, &image, &marked));
    cl_sampler sampler = clCreateSampler(s->rt->context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE,
                                         CL_FILTER_NEAREST, &status);
    MCL_TRY(mcl_scope_own_sampler(s->rt->scope, sampler));

    const cl_float4 gain = {{1, 2, 3, 4}};
    const struct {
        cl_int shift;
        cl_float bias;
    } set = {3, 0.5F};
    const cl_uchar small = 200;
    const mcl_launch_desc range = {.global = {12, 3}, .local = {4, 1}, .offset = {4, 1}};
    MCL_TRY(subject_kernel(s, "everything", &kernel));
    return mcl_launch(s->rt, kernel, &range,
                      MCL_ARGS(mcl_arg_mem(out), mcl_arg_mem(constants), mcl_arg_local(16),
                               mcl_arg_bytes(&gain, sizeof gain), mcl_arg_bytes(&set, sizeof set),
                               mcl_arg_local(sizeof(cl_mem)) /* how OpenCL spells a NULL buffer */,
                               mcl_arg_mem(in), mcl_arg_sampler(sampler), mcl_arg_mem(marked),
                               mcl_arg_bytes(&small, sizeof small)));
}

static cl_int sub_buffer(subject *s, cl_mem parent, size_t first, size_t parts, cl_mem *sub) {
    const cl_buffer_region region = {first * PART * 4, parts * PART * 4};
    cl_int status;
    *sub = clCreateSubBuffer(parent, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    MCL_TRY(mcl_error_check(status, "clCreateSubBuffer"));
    return mcl_scope_own_mem(s->rt->scope, *sub);
}

/* "same": one buffer thrice. "parent": a buffer and parts of it. "pool": only parts. */
static cl_int shared(subject *s) {
    cl_mem pool, mems[4];
    cl_kernel kernel;
    MCL_TRY(subject_buffer(s, 64 * PART, &pool));
    const bool same = *s->argument == 's', parts_only = s->argument[1] == 'o';
    mems[0] = mems[1] = mems[2] = pool;
    if (parts_only)
        MCL_TRY(sub_buffer(s, pool, 8, 3, &mems[0]));
    if (!same) {
        MCL_TRY(sub_buffer(s, pool, parts_only ? 9 : 1, 2, &mems[1]));
        MCL_TRY(sub_buffer(s, pool, parts_only ? 10 : 2, 2, &mems[2]));
    }
    mems[3] = s->data;
    if (parts_only)
        MCL_TRY(sub_buffer(s, pool, 40, 1, &mems[3]));
    const mcl_arg step = mcl_arg_uint(same ? 0 : PART);
    MCL_TRY(subject_kernel(s, "chain", &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel,
                                MCL_ARGS(mcl_arg_mem(mems[0]), mcl_arg_mem(mems[1]),
                                         mcl_arg_mem(mems[2]), mcl_arg_mem(mems[3]), step, step)));
    MCL_TRY_CL(clEnqueueTask(s->queue, kernel, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int scale(subject *s) {
    float values[WORDS];
    for (int i = 0; i < WORDS; i++)
        values[i] = (float)i + 0.25F;
    cl_mem in;
    cl_kernel kernel;
    MCL_TRY(mcl_buffer_create(s->rt, &(mcl_buffer_desc){sizeof values, .data = values}, &in));
    MCL_TRY(subject_kernel(s, "scale", &kernel));
    return mcl_launch(s->rt, kernel, &(mcl_launch_desc){.global = {WORDS}, .local = {1}},
                      MCL_ARGS(mcl_arg_mem(in), mcl_arg_mem(s->data), mcl_arg_float(2)));
}

/* An image over a buffer; with "shared", that buffer is an argument too. */
static cl_int image_over_buffer(subject *s) {
    cl_mem storage, image;
    cl_kernel kernel;
    MCL_TRY(subject_buffer(s, 64 * WORDS, &storage));
    const mcl_image_desc desc = {
        5, WORDS, {CL_RGBA, CL_UNSIGNED_INT8}, .buffer = storage, .row_pitch = 64 * 4};
    MCL_TRY(mcl_image_create(s->rt, &desc, &image));
    MCL_TRY(subject_kernel(s, "sample_rows", &kernel));
    return mcl_launch(s->rt, kernel, &(mcl_launch_desc){.global = {1}},
                      MCL_ARGS(mcl_arg_mem(image), mcl_arg_mem(*s->argument ? storage : s->data)));
}

/* Memory that holds 0, 1, 2... is imported. The argument says what the kernel gets of it: the
 * "whole", a "part", or an "image" over a part, as a decoder's plane would be. */
static cl_int imported(subject *s) {
    static _Alignas(4096) cl_uint frame[(5 << 18) + 16];
    for (cl_uint i = 0; i < MCL_COUNT(frame); i++)
        frame[i] = i;
    cl_mem mem;
    cl_kernel kernel;
    MCL_TRY(mcl_import_host(s->rt, frame, &(mcl_import_desc){.size = sizeof frame}, &mem));
    if (*s->argument != 'w')
        MCL_TRY(sub_buffer(s, mem, 2, 10, &mem));
    if (*s->argument != 'i') {
        MCL_TRY(subject_kernel(s, "step_up", &kernel));
        return mcl_launch(s->rt, kernel, &(mcl_launch_desc){.global = {WORDS}},
                          MCL_ARGS(mcl_arg_mem(mem), mcl_arg_uint(1)));
    }
    const mcl_image_desc desc = {
        5, WORDS, {CL_RGBA, CL_UNSIGNED_INT8}, .buffer = mem, .row_pitch = 64 * 4};
    MCL_TRY(mcl_image_create(s->rt, &desc, &mem));
    MCL_TRY(subject_kernel(s, "sample_rows", &kernel));
    return mcl_launch(s->rt, kernel, &(mcl_launch_desc){.global = {WORDS}},
                      MCL_ARGS(mcl_arg_mem(mem), mcl_arg_mem(s->data)));
}

static cl_int volume(subject *s) {
    const cl_image_desc shape = {CL_MEM_OBJECT_IMAGE3D, 2, 2, 2, .image_array_size = 0};
    const cl_image_format format = {CL_RGBA, CL_FLOAT};
    cl_kernel kernel;
    cl_mem image = clCreateImage(s->rt->context, CL_MEM_READ_ONLY, &format, &shape, NULL, NULL);
    MCL_TRY(mcl_scope_own_mem(s->rt->scope, image));
    MCL_TRY(subject_kernel(s, "sample_volume", &kernel));
    return mcl_launch(s->rt, kernel, &(mcl_launch_desc){.global = {WORDS}},
                      MCL_ARGS(mcl_arg_mem(image), mcl_arg_mem(s->data)));
}

/* As an argument; with "indirect", as memory that the kernel may reach. */
static cl_int svm(subject *s) {
    const size_t global = WORDS;
    cl_kernel kernel;
    void *memory = clSVMAlloc(s->rt->context, CL_MEM_READ_WRITE, WORDS * 4, 0);
    MCL_TRY(subject_kernel(s, "step_up", &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_uint(1))));
    if (*s->argument)
        MCL_TRY_CL(
            clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof memory, &memory));
    else
        MCL_TRY_CL(clSetKernelArgSVMPointer(kernel, 0, memory));
    MCL_TRY_CL(clEnqueueNDRangeKernel(s->queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL));
    MCL_TRY_CL(clFinish(s->queue));
    clSVMFree(s->rt->context, memory);
    return subject_step(s, 2, NULL, NULL);
}

static cl_int with_pipe(subject *s) {
    const mcl_kernel_desc desc = {
        .name = "send",
        .options = "-cl-std=CL2.0",
        .source = "kernel void send(global uint *data, write_only pipe uint out) {"
                  "    data[0] = write_pipe(out, data) == 0 ? 99 : 0;"
                  "}"};
    cl_uint most = 0;
    clGetDeviceInfo(s->rt->device.id, CL_DEVICE_MAX_PIPE_ARGS, sizeof most, &most, NULL);
    if (most == 0)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no pipes");
    cl_kernel kernel;
    cl_mem pipe = clCreatePipe(s->rt->context, 0, sizeof(cl_uint), 8, NULL, NULL);
    MCL_TRY(mcl_scope_own_mem(s->rt->scope, pipe));
    MCL_TRY(mcl_kernel_create(s->rt, &desc, &kernel));
    return mcl_launch(s->rt, kernel, &(mcl_launch_desc){.global = {1}},
                      MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_mem(pipe)));
}

static cl_int cloned(subject *s) {
    const size_t global = WORDS;
    cl_kernel kernel;
    MCL_TRY(subject_kernel(s, "step_up", &kernel));
    MCL_TRY(mcl_kernel_set_args(kernel, MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_uint(7))));
    cl_kernel clone = clCloneKernel(kernel, NULL);
    MCL_TRY(mcl_scope_own_kernel(s->rt->scope, clone));
    MCL_TRY(mcl_kernel_set_args(kernel, MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_uint(8))));
    MCL_TRY_CL(clEnqueueNDRangeKernel(s->queue, clone, 1, NULL, &global, NULL, 0, NULL, NULL));
    return CL_SUCCESS;
}

/* The argument is the source, which has a step_up. */
/* With this option, neither the capture nor a replay has to build a source again. */
#define WITH_TYPES "-cl-kernel-arg-info"

static cl_int own_source(subject *s) {
    const mcl_program_desc desc = {.source = s->argument, .options = WITH_TYPES};
    MCL_TRY(mcl_program_create(s->rt, &desc, &s->program));
    return subject_step(s, 1, NULL, NULL);
}

/* Launches the kernel `pair` twice, on the main buffer and one like it. The argument is a digit for
 * the kernel, and then its source. */
static cl_int twice(subject *s) {
    const mcl_kernel_desc desc = {"pair", .source = s->argument + 1, .options = WITH_TYPES};
    cl_kernel kernel;
    cl_mem other;
    MCL_TRY(mcl_kernel_create(s->rt, &desc, &kernel));
    MCL_TRY(subject_buffer(s, WORDS, &other));
    for (int pass = 0; pass < 2; pass++)
        MCL_TRY(mcl_launch(
            s->rt, kernel, &(mcl_launch_desc){.global = {WORDS - 1}},
            MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_mem(other), mcl_arg_int(*s->argument - '0'))));
    return CL_SUCCESS;
}

static cl_int from_binary(subject *s) {
    cl_program built;
    size_t size;
    MCL_TRY(mcl_program_create(s->rt, &(mcl_program_desc){.source = s->argument}, &built));
    MCL_TRY_CL(clGetProgramInfo(built, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = mcl_scope_alloc(s->rt->scope, size, 1);
    MCL_TRY_CL(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
    s->program =
        clCreateProgramWithBinary(s->rt->context, 1, &s->rt->device.id, &size, &binary, NULL, NULL);
    MCL_TRY(mcl_scope_own_program(s->rt->scope, s->program));
    MCL_TRY_CL(clBuildProgram(s->program, 0, NULL, NULL, NULL, NULL));
    return subject_step(s, 1, NULL, NULL);
}

/* The argument is the buffer's size in MiB. */
static cl_int large(subject *s) {
    MCL_TRY(subject_buffer(s, (strtoul(s->argument, NULL, 10) << 18) + 1, &s->data));
    return subject_step(s, 1, NULL, NULL);
}

const scenario argument_scenarios[] = {
    {"everything", everything},
    {"shared", shared},
    {"scale", scale},
    {"image_over_buffer", image_over_buffer},
    {"volume", volume},
    {"svm", svm},
    {"pipe", with_pipe},
    {"cloned", cloned},
    {"own_source", own_source},
    {"twice", twice},
    {"from_binary", from_binary},
    {"large", large},
    {"imported", imported},
    {0},
};
