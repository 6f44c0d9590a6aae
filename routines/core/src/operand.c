#include <malicl/operand.h>

#define QUERY(mem, property, value)                                                                \
    MCL_TRY_CL(clGetMemObjectInfo(mem, property, sizeof(value), &(value), NULL))
#define QUERY_IMAGE(image, property, value)                                                        \
    MCL_TRY_CL(clGetImageInfo(image, property, sizeof(value), &(value), NULL))

size_t mcl_operand_end(const mcl_operand *operand) {
    size_t end = mcl_size_add(operand->offset, operand->length);
    for (const mcl_repeat *r = operand->repeats; r < operand->repeats + 2; r++)
        end = mcl_size_add(end, r->count ? mcl_size_mul(r->count - 1, r->stride) : 0);
    return end;
}

static cl_int measure_image(mcl_operand *image) {
    size_t width, height, pixel, pitch;
    QUERY_IMAGE(image->mem, CL_IMAGE_WIDTH, width);
    QUERY_IMAGE(image->mem, CL_IMAGE_HEIGHT, height);
    QUERY_IMAGE(image->mem, CL_IMAGE_ELEMENT_SIZE, pixel);
    QUERY_IMAGE(image->mem, CL_IMAGE_ROW_PITCH, pitch);
    image->offset = 0;
    image->length = width * pixel;
    image->repeats[0] = (mcl_repeat){pitch, height};
    image->repeats[1] = (mcl_repeat){0};
    return CL_SUCCESS;
}

static cl_int find_root(mcl_operand *operand, cl_mem_flags flags) {
    operand->start = operand->offset;
    for (cl_mem parent = operand->mem; parent;) {
        size_t origin = 0;
        operand->root = parent;
        QUERY(operand->root, CL_MEM_ASSOCIATED_MEMOBJECT, parent);
        if (parent && !(operand->image && operand->root == operand->mem))
            QUERY(operand->root, CL_MEM_OFFSET, origin);
        operand->start += origin;
    }
    void *host = NULL;
    if (operand->root != operand->mem)
        QUERY(operand->root, CL_MEM_FLAGS, flags);
    if (flags & CL_MEM_USE_HOST_PTR)
        QUERY(operand->root, CL_MEM_HOST_PTR, host);
    operand->host = (uintptr_t)host;
    return CL_SUCCESS;
}

cl_int mcl_operand_locate(const mcl_runtime *rt, mcl_operand *operand) {
    const char *name = operand->name;
    cl_mem_object_type type;
    cl_context context;
    cl_mem_flags flags;
    size_t size;
    if (!operand->mem)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s has no %s", name,
                        operand->image ? "image" : "buffer");
    QUERY(operand->mem, CL_MEM_TYPE, type);
    if (type != (operand->image ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_BUFFER))
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s must be %s", name,
                        operand->image ? "a 2D image" : "a buffer");
    QUERY(operand->mem, CL_MEM_CONTEXT, context);
    if (context != rt->context)
        return MCL_FAIL(CL_INVALID_CONTEXT, "%s belongs to another context than the plan", name);
    QUERY(operand->mem, CL_MEM_FLAGS, flags);
    if (operand->written && flags & CL_MEM_READ_ONLY)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s is read-only for kernels", name);
    if (operand->read && flags & CL_MEM_WRITE_ONLY)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s is write-only for kernels, which must read it",
                        name);
    if (operand->image) {
        MCL_TRY(measure_image(operand));
    } else {
        QUERY(operand->mem, CL_MEM_SIZE, size);
        if (mcl_operand_end(operand) > size)
            return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "%s needs %zu bytes, but its buffer holds %zu",
                            name, mcl_operand_end(operand), size);
    }
    return find_root(operand, flags);
}

/* `stride` times any whole number from 0 to `most`. */
typedef struct term {
    uint64_t stride, most;
} term;

/* Keeps the terms in falling order of stride, and joins those of one stride. */
static size_t add_term(term *terms, size_t count, term added) {
    size_t at = 0;
    if (!added.stride || !added.most)
        return count;
    while (at < count && terms[at].stride > added.stride)
        at++;
    if (at < count && terms[at].stride == added.stride) {
        terms[at].most += added.most;
        return count;
    }
    for (size_t i = count; i > at; i--)
        terms[i] = terms[i - 1];
    terms[at] = added;
    return count + 1;
}

/* Whether the terms, whose largest sum is `reach`, can add up to `sum`. Where each stride is larger
 * than all that follows it, as with two windows of one matrix, this tries a few values at most. */
static bool adds_up(const term *terms, uint64_t reach, uint64_t sum) {
    if (sum == 0 || sum > reach)
        return sum == 0;
    const uint64_t stride = terms->stride, rest = reach - stride * terms->most;
    for (uint64_t times = sum > rest ? (sum - rest - 1) / stride + 1 : 0;
         times <= terms->most && times * stride <= sum; times++)
        if (adds_up(terms + 1, rest, sum - times * stride))
            return true;
    return false;
}

/* A byte of `a` is its first plus some steps, and a byte of `b` is its last less some steps. So
 * they meet if the steps of both add up to the way from the first of `a` to the last of `b`. */
bool mcl_operands_overlap(const mcl_operand *a, const mcl_operand *b) {
    if ((a->root != b->root && !(a->host && b->host)) || !a->length || !b->length)
        return false;
    const uint64_t a_span = mcl_operand_end(a) - a->offset, b_span = mcl_operand_end(b) - b->offset;
    const uint64_t first = a->host + a->start, last = b->host + b->start + b_span - 1;
    term terms[5];
    size_t count = add_term(terms, 0, (term){1, (uint64_t)a->length + b->length - 2});
    for (size_t i = 0; i < 4; i++) {
        const mcl_repeat r = (i < 2 ? a : b)->repeats[i % 2];
        count = add_term(terms, count, (term){r.stride, r.count ? r.count - 1 : 0});
    }
    return last >= first && adds_up(terms, a_span + b_span - 2, last - first);
}

cl_int mcl_operands_check_pair(const mcl_operand *a, const mcl_operand *b) {
    const mcl_operand *written = a->written ? a : b, *other = a->written ? b : a;
    if (!written->written || !(other->read || other->written))
        return CL_SUCCESS;
    if (mcl_operands_overlap(a, b))
        return MCL_FAIL(CL_MEM_COPY_OVERLAP, "%s is written, and overlaps %s", written->name,
                        other->name);
    if (a->root == b->root && (a->read || b->read) && mcl_buffer_is_import(a->root))
        return MCL_FAIL(CL_MEM_COPY_OVERLAP,
                        "%s and %s are parts of one import, and cl_arm_import_memory forbids "
                        "reading one part while another is written",
                        written->name, other->name);
    return CL_SUCCESS;
}

cl_int mcl_operands_check(const mcl_runtime *rt, mcl_operand *operands, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!operands[i].read && !operands[i].written)
            continue;
        MCL_TRY(mcl_operand_locate(rt, &operands[i]));
        for (size_t j = 0; j < i; j++)
            MCL_TRY(mcl_operands_check_pair(&operands[j], &operands[i]));
    }
    return CL_SUCCESS;
}
