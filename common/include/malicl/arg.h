/* Kernel arguments as values, so that a launch is one call. */
#ifndef MALICL_ARG_H
#define MALICL_ARG_H

#include "base.h"

MCL_BEGIN_DECLS

typedef enum mcl_arg_kind {
    MCL_ARG_SCALAR,  /* `size` bytes held in `value` */
    MCL_ARG_BYTES,   /* `size` bytes at `value.bytes`: a vector or a struct */
    MCL_ARG_MEM,     /* a buffer or an image */
    MCL_ARG_SAMPLER, /* a sampler */
    MCL_ARG_LOCAL,   /* `size` bytes of local memory */
    MCL_ARG_QUEUE    /* an on-device queue */
} mcl_arg_kind;

/* Make these with the functions below. An argument retains nothing. */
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

mcl_arg mcl_arg_mem(cl_mem mem);
mcl_arg mcl_arg_sampler(cl_sampler sampler);
mcl_arg mcl_arg_queue(cl_command_queue queue);
mcl_arg mcl_arg_local(size_t size);
mcl_arg mcl_arg_int(cl_int value);
mcl_arg mcl_arg_uint(cl_uint value);
mcl_arg mcl_arg_long(cl_long value);
mcl_arg mcl_arg_ulong(cl_ulong value);
mcl_arg mcl_arg_float(cl_float value);

/* Any other plain data; not a handle, which a recording would fail to retain.
 * The bytes must stay in place for as long as the argument is in use. */
mcl_arg mcl_arg_bytes(const void *bytes, size_t size);

/* In C, stands for the pair `args, arg_count`. From C++, pass an array and its length. */
#define MCL_ARGS(...)                                                                              \
    (const mcl_arg[]){__VA_ARGS__}, sizeof((const mcl_arg[]){__VA_ARGS__}) / sizeof(mcl_arg)

/* Sets a kernel's first `arg_count` arguments. A failure names the kernel and the argument. */
cl_int mcl_kernel_set_args(cl_kernel kernel, const mcl_arg *args, size_t arg_count);

MCL_END_DECLS

#endif
