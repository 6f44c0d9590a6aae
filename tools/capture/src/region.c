#include "region.h"

#include "copy_rows.cl.h"

enum {
    SLAB_SIZE = 4 << 20
};

typedef struct transfer {
    const mcl_region *region;
    bool to_host;
    mcl_slab_fn visit;
    void *user;
    cl_kernel copier; /* made once the driver has refused a copy */
} transfer;

static cl_int enqueue_copy(cl_command_queue queue, const transfer *job, cl_mem staging, size_t at,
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
    return CL_SUCCESS;
}

/* A range of a buffer is one row. */
static cl_int launch_copy(mcl_runtime *rt, const transfer *job, cl_mem staging, size_t at,
                          size_t size) {
    const mcl_region *region = job->region;
    const size_t width = region->height ? region->size / region->height : size;
    const size_t offset = region->offset + (region->height ? at / width * region->row_pitch : at);
    const mcl_launch_desc range = {.global = {mcl_size_div_up(width, 64) * 64, size / width}};
    return mcl_launch(rt, job->copier, &range,
                      MCL_ARGS(mcl_arg_mem(region->height ? region->under : region->mem),
                               mcl_arg_ulong(offset), mcl_arg_uint((cl_uint)region->row_pitch),
                               mcl_arg_uint((cl_uint)width), mcl_arg_mem(staging)));
}

/* Slabs pass through a staging buffer, since a copy is allowed where CL_MEM_HOST_NO_ACCESS forbids
 * reads and maps. CL_INVALID_OPERATION is how Arm's driver refuses to copy an import. */
static cl_int copy(mcl_runtime *rt, transfer *job, cl_mem staging, size_t at, size_t size) {
    const bool in_buffer = !job->region->height || job->region->under;
    cl_int status = job->copier ? CL_SUCCESS : enqueue_copy(rt->queue, job, staging, at, size);
    if (status == CL_INVALID_OPERATION && job->to_host && in_buffer)
        status = mcl_kernel_create(
            rt, &(mcl_kernel_desc){.name = "malicl_copy_rows", .source = copy_rows_cl},
            &job->copier);
    MCL_TRY(status);
    if (job->copier)
        MCL_TRY(launch_copy(rt, job, staging, at, size));
    return mcl_error_check(clFinish(rt->queue), "clFinish");
}

static cl_int move_slabs(mcl_runtime *rt, transfer *job) {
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
            MCL_TRY(copy(rt, job, staging, at, size));
        MCL_TRY(mcl_map(rt, staging, flags, &mapping));
        MCL_TRY(job->visit(job->user, at, mapping.data, size));
        MCL_TRY(mcl_unmap(rt, &mapping));
        MCL_TRY_CL(clFinish(rt->queue)); /* the queue may be out of order */
        if (!job->to_host)
            MCL_TRY(copy(rt, job, staging, at, size));
    }
    return CL_SUCCESS;
}

static cl_int move(mcl_runtime *rt, transfer *job) {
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
