/* Checks of the memory that callers pass to a routine. */
#ifndef MALICL_OPERAND_H
#define MALICL_OPERAND_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* `count` copies of something, `stride` bytes apart. A count of 0 stands for 1. */
typedef struct mcl_repeat {
    size_t stride, count;
} mcl_repeat;

/* The bytes of one buffer or image that a call touches. */
typedef struct mcl_operand {
    const char *name; /* for messages */
    cl_mem mem;
    bool image;         /* `mem` is to be a 2D image, all of which counts */
    bool read, written; /* by the call's kernels; an operand that is neither is passed over */

    /* In a buffer: a run of `length` bytes at `offset`, repeated as rows, and those again. */
    size_t offset, length;
    mcl_repeat repeats[2];

    /* mcl_operand_locate fills these in, by following sub-buffers and images over buffers. */
    cl_mem root;
    uintptr_t host; /* the address of `root`, if that has CL_MEM_USE_HOST_PTR */
    size_t start;   /* of the first run, in `root` */
} mcl_operand;

/* Returns the bytes from the start of the buffer to the end of the last run, or SIZE_MAX. */
size_t mcl_operand_end(const mcl_operand *operand);

/* Succeeds if the memory is of the right kind and context, allows the access, and holds every run.
 * Otherwise the message gives the operand's name and the cause. */
cl_int mcl_operand_locate(const mcl_runtime *rt, mcl_operand *operand);

/* Whether two located operands share a byte. Runs that only interleave do not. */
bool mcl_operands_overlap(const mcl_operand *a, const mcl_operand *b);

/* Fails with CL_MEM_COPY_OVERLAP if one of two located operands is written and they overlap, or if
 * one is written and the other read within one import. */
cl_int mcl_operands_check_pair(const mcl_operand *a, const mcl_operand *b);

/* Locates all the operands of a call, and checks each pair. */
cl_int mcl_operands_check(const mcl_runtime *rt, mcl_operand *operands, size_t count);

MCL_END_DECLS

#endif
