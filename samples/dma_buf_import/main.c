/* Turns frames in a dma_buf into grey in the host's own memory. Neither side is ever copied.
 *
 * 1. Import the dma_buf and the host memory, once.
 * 2. Fill a frame, as a camera would.
 * 3. Run a kernel from one import to the other, first on a buffer and then on a 2D image.
 * 4. Read the result through the host's own pointer, with no map. */
#include "frame.h"
#include "luma.cl.h"
#include "sample.h"

static const cl_image_format rgba = {CL_RGBA, CL_UNSIGNED_INT8};

typedef struct job {
    size_t size[2], pitch; /* pixels; bytes from row to row */
    const char *heap;
    frame *camera;
    unsigned char *grey;
    cl_mem frame_buffer, grey_buffer; /* imports of those two */
    uint64_t seed;
} job;

/* Importing pins and maps pages, so it is done once for each buffer, and not for each frame. */
static cl_int import_memory(sample *s, job *j) {
    mcl_runtime *rt = s->rt;
    MCL_TRY(mcl_extension_require(rt->device.id, "cl_arm_import_memory", 0));
    j->pitch = mcl_image_row_pitch(&rt->device, rgba, j->size[0]);
    const size_t frame_size = mcl_size_mul(j->pitch, j->size[1]);
    if (frame_size > rt->device.max_buffer_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "the frame is past the device's limit of %zu bytes",
                        rt->device.max_buffer_size);

    MCL_TRY(frame_allocate(rt->scope, j->heap, frame_size, &j->camera));
    report_text(s->out, "frames_from", "%s", j->camera->origin);
    const mcl_import_desc input = {.access = CL_MEM_READ_ONLY};
    const cl_int status = mcl_import_dma_buf(rt, j->camera->descriptor, &input, &j->frame_buffer);
    if (status != CL_SUCCESS && j->camera->heap_problem[0])
        return MCL_FAIL(status, "%s. The driver refused a memfd in its place with %s",
                        j->camera->heap_problem, mcl_error_name(status));
    MCL_TRY(status);

    const mcl_import_desc grey = {.size = j->size[0] * j->size[1], .access = CL_MEM_WRITE_ONLY};
    MCL_TRY(pages_allocate(rt->scope, grey.size, &j->grey));
    return mcl_import_host(rt, j->grey, &grey, &j->grey_buffer);
}

/* The CPU plays the camera. Without the bracket, its writes could stay in its caches. */
static cl_int take_frame(job *j) {
    MCL_TRY(mcl_dma_buf_begin_cpu_access(j->camera->descriptor, CL_MAP_WRITE));
    uint32_t *pixels = (uint32_t *)j->camera->data;
    for (size_t i = 0; i < j->pitch / 4 * j->size[1]; i++)
        pixels[i] = sample_random(&j->seed);
    return mcl_dma_buf_end_cpu_access(j->camera->descriptor, CL_MAP_WRITE);
}

/* Many drivers cannot map an import, and there is no need to: once the kernel has ended, `grey`
 * holds its result. */
static cl_int check_grey(const job *j) {
    size_t wrong = 0;
    MCL_TRY(mcl_dma_buf_begin_cpu_access(j->camera->descriptor, CL_MAP_READ));
    for (size_t y = 0; y < j->size[1]; y++) {
        const unsigned char *p = j->camera->data + y * j->pitch;
        for (size_t x = 0; x < j->size[0]; x++, p += 4)
            wrong +=
                j->grey[y * j->size[0] + x] != (77 * p[0] + 150 * p[1] + 29 * p[2] + 128) / 256;
    }
    MCL_TRY(mcl_dma_buf_end_cpu_access(j->camera->descriptor, CL_MAP_READ));
    return wrong ? MCL_FAIL(MCL_ERROR_WRONG_RESULT, "%zu grey pixels are wrong", wrong)
                 : CL_SUCCESS;
}

/* Converts a new frame, read through `image` if there is one. */
static cl_int convert(sample *s, job *j, cl_program program, cl_mem image) {
    const mcl_kernel_desc desc = {.program = program,
                                  .name = image ? "luma_of_image" : "luma_of_buffer"};
    const mcl_launch_desc launch = {
        .global = {mcl_size_div_up(j->size[0], image ? 1 : 4), j->size[1]}, .guards_tail = true};
    const mcl_arg args[] = {mcl_arg_mem(image ? image : j->frame_buffer),
                            mcl_arg_mem(j->grey_buffer), mcl_arg_uint((cl_uint)j->size[0]),
                            mcl_arg_uint((cl_uint)j->size[1]), mcl_arg_uint((cl_uint)j->pitch)};
    cl_kernel kernel;
    double ms;
    MCL_TRY(mcl_kernel_create(s->rt, &desc, &kernel));
    MCL_TRY(take_frame(j));
    MCL_TRY(sample_launch(s, &ms, kernel, &launch, args, image ? 4 : 5));
    report_number(s->out, image ? "image_ms" : "buffer_ms", ms);
    s->kernel_ms += ms;
    return check_grey(j);
}

static cl_int run(sample *s, void *settings) {
    job *j = settings;
    cl_program program;
    MCL_TRY(import_memory(s, j));
    if (j->camera->heap_problem[0])
        report_text(s->out, "because", "%s", j->camera->heap_problem);
    report_count(s->out, "row_pitch", j->pitch);
    MCL_TRY(mcl_program_create(s->rt, &(mcl_program_desc){.source = luma_cl}, &program));
    MCL_TRY(convert(s, j, program, NULL));
    if (!s->rt->device.image_from_buffer)
        return CL_SUCCESS;

    /* The same memory again, seen as an image. Its pitch has to suit the device. */
    const mcl_image_desc shape = {.width = j->size[0],
                                  .height = j->size[1],
                                  .format = rgba,
                                  .buffer = j->frame_buffer,
                                  .row_pitch = j->pitch};
    cl_mem image;
    MCL_TRY(mcl_image_create(s->rt, &shape, &image));
    return convert(s, j, program, image);
}

int main(int argc, char **argv) {
    job j = {.size = {1920, 1080}};
    const option_row options[] = {
        {"--size", "WxH", option_extent, j.size, "pixels in a frame"},
        {"--heap", "PATH", option_text, &j.heap, "the DMA heap (default: /dev/dma_heap/system)"},
        {0},
    };
    const sample_desc desc = {
        .name = "dma_buf_import",
        .summary = "Converts frames in a dma_buf to grey in host memory, without a copy.",
        .options = options,
        .settings = &j,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}
