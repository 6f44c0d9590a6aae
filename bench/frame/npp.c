/* The chain has four launches: colour, resizing, splitting into planes, and floats. It gets two
 * favours. Its padding is written only once, and a batch is split in one launch, which puts the
 * channels before the entries. */
#include "npp.h"

#include <dlfcn.h>
#include <string.h>

#define TRY_CUDA(call)                                                                             \
    do {                                                                                           \
        const int cuda_status = (call);                                                            \
        if (cuda_status)                                                                           \
            return MCL_FAIL(CL_OUT_OF_RESOURCES, "%s failed with %d", #call, cuda_status);         \
    } while (0)

/* These mirror the declarations of NPP 13. */
enum {
    LINEAR = 2
};

typedef struct npp_size {
    int width, height;
} npp_size;

typedef struct npp_rect {
    int x, y, width, height;
} npp_rect;

typedef struct npp_image {
    void *data;
    int step;
    npp_size size;
} npp_image;

typedef struct npp_context {
    void *stream;
    int device, processors, threads_a_processor, threads_a_block;
    size_t shared_memory;
    int major, minor;
    unsigned stream_flags;
    int reserved;
} npp_context;

static struct {
    int (*attribute)(int *value, int attribute, int device);
    int (*allocate)(void **memory, size_t size);
    int (*release)(void *memory);
    int (*copy)(void *to, const void *from, size_t size, int direction);
    int (*fill)(void *memory, int value, size_t size);
    int (*synchronize)(void);
    int (*to_rgb)(void *const planes[2], int step, void *to, int to_step, npp_size, npp_context);
    int (*resize)(void *from, int step, npp_size, npp_rect, void *to, int to_step, npp_size,
                  npp_rect, int filter, npp_context);
    int (*resize_batch)(int width, int height, void *from, void *to, void *rectangles,
                        unsigned count, int filter, npp_context);
    int (*split)(void *from, int step, void *const planes[3], int to_step, npp_size, npp_context);
    int (*to_floats)(void *from, int step, void *to, int to_step, npp_size, float least, float most,
                     npp_context);
} api;

struct npp_chain {
    npp_context context;
    npp_size frame, entry;
    int count;
    npp_rect crop, box; /* of the first entry */
    char *nv12, *rgb, *scaled, *planar, *tensor;
    char *sources, *targets, *rectangles; /* the tables of a batch */
};

static cl_int load_api(void) {
    const struct {
        const char *library, *name;
        void *function;
    } wanted[] = {
        {"libcudart.so.13", "cudaDeviceGetAttribute", &api.attribute},
        {"libcudart.so.13", "cudaMalloc", &api.allocate},
        {"libcudart.so.13", "cudaFree", &api.release},
        {"libcudart.so.13", "cudaMemcpy", &api.copy},
        {"libcudart.so.13", "cudaMemset", &api.fill},
        {"libcudart.so.13", "cudaDeviceSynchronize", &api.synchronize},
        {"libnppicc.so.13", "nppiNV12ToRGB_709CSC_8u_P2C3R_Ctx", &api.to_rgb},
        {"libnppig.so.13", "nppiResize_8u_C3R_Ctx", &api.resize},
        {"libnppig.so.13", "nppiResizeBatch_8u_C3R_Advanced_Ctx", &api.resize_batch},
        {"libnppidei.so.13", "nppiCopy_8u_C3P3R_Ctx", &api.split},
        {"libnppidei.so.13", "nppiScale_8u32f_C1R_Ctx", &api.to_floats},
    };
    for (size_t i = 0; i < MCL_COUNT(wanted); i++) {
        void *library = dlopen(wanted[i].library, RTLD_NOW);
        void *address = library ? dlsym(library, wanted[i].name) : NULL;
        if (!address)
            return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "%s", dlerror());
        memcpy(wanted[i].function, &address, sizeof address);
    }
    return CL_SUCCESS;
}

/* The numbers are those of cudaDeviceAttr. */
static cl_int describe_device(npp_context *context) {
    int shared_memory;
    TRY_CUDA(api.attribute(&context->threads_a_block, 1, 0));
    TRY_CUDA(api.attribute(&shared_memory, 8, 0));
    TRY_CUDA(api.attribute(&context->processors, 16, 0));
    TRY_CUDA(api.attribute(&context->threads_a_processor, 39, 0));
    TRY_CUDA(api.attribute(&context->major, 75, 0));
    TRY_CUDA(api.attribute(&context->minor, 76, 0));
    context->shared_memory = (size_t)shared_memory;
    return CL_SUCCESS;
}

static cl_int copy(void *to, const void *from, size_t size) {
    const int either_direction = 4;
    TRY_CUDA(api.copy(to, from, size, either_direction));
    return CL_SUCCESS;
}

static void release(void *memory) {
    api.release(memory);
}

static cl_int allocate(mcl_runtime *rt, size_t size, char **bytes) {
    void *memory;
    TRY_CUDA(api.allocate(&memory, size));
    *bytes = memory;
    return mcl_scope_own(rt->scope, memory, release);
}

static cl_int add_crop(npp_chain *c, const mcl_frame_crop *crop, size_t i) {
    mcl_frame_placement at;
    MCL_TRY(mcl_frame_place((size_t)c->frame.width, (size_t)c->frame.height, crop,
                            (size_t)c->entry.width, (size_t)c->entry.height, &at));
    const npp_rect rectangles[2] = {
        {(int)crop->x, (int)crop->y, (int)crop->width, (int)crop->height},
        {(int)at.box.left, (int)at.box.top, (int)(at.box.right - at.box.left),
         (int)(at.box.bottom - at.box.top)}};
    if (i == 0)
        c->crop = rectangles[0], c->box = rectangles[1];
    const npp_image source = {c->rgb, 3 * c->frame.width, c->frame};
    const npp_image target = {c->scaled + i * 3 * (size_t)c->entry.width * (size_t)c->entry.height,
                              3 * c->entry.width, c->entry};
    MCL_TRY(copy(c->sources + i * sizeof source, &source, sizeof source));
    MCL_TRY(copy(c->targets + i * sizeof target, &target, sizeof target));
    return copy(c->rectangles + i * sizeof rectangles, rectangles, sizeof rectangles);
}

cl_int npp_open(mcl_runtime *rt, const mcl_frame_desc *frame, const void *pixels,
                const mcl_frame_args *args, npp_chain **chain) {
    MCL_TRY(load_api());
    npp_chain *c = *chain = mcl_scope_alloc(rt->scope, 1, sizeof *c);
    if (!c)
        return CL_OUT_OF_HOST_MEMORY;
    *c = (npp_chain){.frame = {(int)frame->width, (int)frame->height},
                     .entry = {(int)args->width, (int)args->height},
                     .count = (int)args->crop_count};
    const size_t area = frame->width * frame->height;
    const size_t values = 3 * args->width * args->height * args->crop_count;
    MCL_TRY(describe_device(&c->context));
    MCL_TRY(allocate(rt, area * 3 / 2, &c->nv12));
    MCL_TRY(allocate(rt, area * 3, &c->rgb));
    MCL_TRY(allocate(rt, values, &c->scaled));
    MCL_TRY(allocate(rt, values, &c->planar));
    MCL_TRY(allocate(rt, values * sizeof(float), &c->tensor));
    MCL_TRY(allocate(rt, args->crop_count * sizeof(npp_image), &c->sources));
    MCL_TRY(allocate(rt, args->crop_count * sizeof(npp_image), &c->targets));
    MCL_TRY(allocate(rt, args->crop_count * sizeof(npp_rect[2]), &c->rectangles));
    for (size_t i = 0; i < args->crop_count; i++)
        MCL_TRY(add_crop(c, &args->crops[i], i));
    TRY_CUDA(api.fill(c->scaled, 114, values));
    return copy(c->nv12, pixels, area * 3 / 2);
}

static cl_int launch_steps(const npp_chain *c) {
    const int width = c->entry.width, rows = c->entry.height * c->count;
    const size_t plane = (size_t)width * (size_t)rows;
    void *const from[2] = {c->nv12, c->nv12 + (size_t)c->frame.width * (size_t)c->frame.height};
    void *const planes[3] = {c->planar, c->planar + plane, c->planar + 2 * plane};
    TRY_CUDA(api.to_rgb(from, c->frame.width, c->rgb, 3 * c->frame.width, c->frame, c->context));
    if (c->count == 1) {
        const npp_rect whole = {0, 0, c->box.width, c->box.height};
        char *corner = c->scaled + 3 * (ptrdiff_t)(c->box.y * width + c->box.x);
        TRY_CUDA(api.resize(c->rgb, 3 * c->frame.width, c->frame, c->crop, corner, 3 * width,
                            (npp_size){whole.width, whole.height}, whole, LINEAR, c->context));
    } else {
        TRY_CUDA(api.resize_batch(width, c->entry.height, c->sources, c->targets, c->rectangles,
                                  (unsigned)c->count, LINEAR, c->context));
    }
    TRY_CUDA(api.split(c->scaled, 3 * width, planes, width, (npp_size){width, rows}, c->context));
    TRY_CUDA(api.to_floats(c->planar, width, c->tensor, 4 * width, (npp_size){width, 3 * rows}, 0,
                           1, c->context));
    return CL_SUCCESS;
}

cl_int npp_run(const npp_chain *chain, size_t count) {
    for (size_t i = 0; i < count; i++)
        MCL_TRY(launch_steps(chain));
    TRY_CUDA(api.synchronize());
    return CL_SUCCESS;
}

cl_int npp_read_red(const npp_chain *chain, float *red) {
    return copy(red, chain->tensor,
                sizeof *red * (size_t)chain->entry.width * (size_t)chain->entry.height);
}
