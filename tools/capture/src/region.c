#include "region.h"

enum {
    SLAB_SIZE = 4 << 20
};

typedef struct transfer {
    const mcl_region *region;
    bool to_host;
    mcl_slab_fn visit;
    void *user;
} transfer;

/* Slabs pass through a staging buffer, since a copy is allowed where CL_MEM_HOST_NO_ACCESS forbids
 * reads and maps. */
static cl_int copy(cl_command_queue queue, const transfer *job, cl_mem staging, size_t at,
                   size_t size) {
    const mcl_region *region = job->region;
    cl_mem mem = region->mem;
    if (region->height) {
        const size_t row = region->size / region->height;
        const size_t origin[3] = {0, at / row, 0}, box[3] = {region->width, size / row, 1};
        if (job->to_host)
            MCL_TRY_CL(clEnqueueCopyImageToBuffer(queue, mem, staging, origin, box, 0, 0, 0, 0));
        else
            MCL_TRY_CL(clEnqueueCopyBufferToImage(queue, staging, mem, 0, origin, box, 0, 0, 0));
    } else if (job->to_host) {
        MCL_TRY_CL(clEnqueueCopyBuffer(queue, mem, staging, region->offset + at, 0, size, 0, 0, 0));
    } else {
        MCL_TRY_CL(clEnqueueCopyBuffer(queue, staging, mem, 0, region->offset + at, size, 0, 0, 0));
    }
    return mcl_error_check(clFinish(queue), "clFinish");
}

static cl_int move_slabs(mcl_runtime *rt, const transfer *job) {
    const mcl_region *region = job->region;
    const size_t row = region->height ? region->size / region->height : 1;
    const size_t slab = mcl_size_min(mcl_size_max(SLAB_SIZE / row, 1) * row, region->size);
    const cl_map_flags flags = job->to_host ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    cl_mem staging;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = slab}, &staging));

    for (size_t at = 0, size; at < region->size; at += size) {
        mcl_mapping mapping;
        size = mcl_size_min(slab, region->size - at);
        if (job->to_host)
            MCL_TRY(copy(rt->queue, job, staging, at, size));
        MCL_TRY(mcl_map(rt, staging, flags, &mapping));
        MCL_TRY(job->visit(job->user, at, mapping.data, size));
        MCL_TRY(mcl_unmap(rt, &mapping));
        MCL_TRY_CL(clFinish(rt->queue)); /* the queue may be out of order */
        if (!job->to_host)
            MCL_TRY(copy(rt->queue, job, staging, at, size));
    }
    return CL_SUCCESS;
}

static cl_int move(mcl_runtime *rt, const transfer *job) {
    mcl_runtime *scratch;
    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    const cl_int status = move_slabs(scratch, job);
    mcl_runtime_destroy(scratch);
    return status;
}

cl_int mcl_region_read(mcl_runtime *rt, const mcl_region *region, mcl_slab_fn take, void *user) {
    return move(rt, &(transfer){.region = region, .to_host = true, .visit = take, .user = user});
}

cl_int mcl_region_write(mcl_runtime *rt, const mcl_region *region, mcl_slab_fn fill, void *user) {
    return move(rt, &(transfer){.region = region, .visit = fill, .user = user});
}
