/* Kernel arguments as values, so that one call can set them all and launch the kernel:
 *
 *     MCL_ARGS(mcl_arg_mem(buffer), mcl_arg_uint(count), mcl_arg_float(0.5f))
 *
 * If the environment has MALICL_CHECK=1, the library compares each argument with the kernel's
 * declaration, and names the first one that is of the wrong kind or size. */
#ifndef MALICL_ARG_H
#define MALICL_ARG_H

#include "base.h"

MCL_BEGIN_DECLS

/* What an argument holds. */
typedef enum mcl_arg_kind {
    MCL_ARG_SCALAR,  /* `size` bytes held in `value` */
    MCL_ARG_BYTES,   /* `size` bytes at `value.bytes`: a vector or a struct */
    MCL_ARG_MEM,     /* a buffer or an image */
    MCL_ARG_SAMPLER, /* a sampler */
    MCL_ARG_LOCAL,   /* `size` bytes of local memory */
    MCL_ARG_QUEUE    /* an on-device queue */
} mcl_arg_kind;

/* Make an argument with one of the functions below. It does not retain an OpenCL object. */
typedef struct mcl_arg {
    mcl_arg_kind kind;
    size_t size;
    union {
        unsigned char scalar[16];
        const void *bytes;
        cl_mem mem;
        cl_sampler sampler;
        cl_command_queue queue;
    } value;
} mcl_arg;

/* Each of these makes an argument of its type. Local memory takes a size in bytes. */
mcl_arg mcl_arg_mem(cl_mem mem);
mcl_arg mcl_arg_sampler(cl_sampler sampler);
mcl_arg mcl_arg_queue(cl_command_queue queue);
mcl_arg mcl_arg_local(size_t size);
mcl_arg mcl_arg_int(cl_int value);
mcl_arg mcl_arg_uint(cl_uint value);
mcl_arg mcl_arg_long(cl_long value);
mcl_arg mcl_arg_ulong(cl_ulong value);
mcl_arg mcl_arg_float(cl_float value);

/* Passes any other plain data, such as a vector or a struct. The bytes are not copied, so they must
 * stay in place while the argument is in use. Do not pass a handle this way, because a recorded
 * launch would not know to retain it. */
mcl_arg mcl_arg_bytes(const void *bytes, size_t size);

/* In C, this macro stands for the two parameters `args, arg_count`. In C++, pass an array and its
 * length instead. */
#define MCL_ARGS(...)                                                                              \
    (const mcl_arg[]){__VA_ARGS__}, sizeof((const mcl_arg[]){__VA_ARGS__}) / sizeof(mcl_arg)

/* Sets a kernel's first `arg_count` arguments. If that fails, the message names the kernel and the
 * argument. */
cl_int mcl_kernel_set_args(cl_kernel kernel, const mcl_arg *args, size_t arg_count);

MCL_END_DECLS

#endif
