/* Times reading a picture file into ordinary memory and into a mapped buffer, which must give the
 * same pixels, and writing it again. All times are on the host's clock. */
#include "sample.h"

#include <malicl/imageio.h>

#include <string.h>

typedef struct job {
    const char *input, *output;
    mcl_pixels pixels;
} job;

static cl_int read_file(void *user) {
    const job *j = user;
    mcl_picture *picture;
    MCL_TRY(mcl_picture_open(NULL, j->input, &picture));
    const cl_int status = mcl_picture_decode(picture, &j->pixels);
    mcl_picture_close(picture);
    return status;
}

static cl_int write_file(void *user) {
    const job *j = user;
    return mcl_picture_write(j->output, &j->pixels, NULL);
}

static cl_int run(sample *s, void *settings) {
    job *j = settings;
    j->input = s->operand;
    if (!j->input)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "name a picture file");
    mcl_picture *picture;
    cl_mem buffer;
    mcl_mapping mapping;
    MCL_TRY(mcl_picture_open(s->rt->scope, j->input, &picture));
    const mcl_buffer_desc desc = {.size = picture->width * picture->height * 4};
    MCL_TRY(mcl_buffer_create(s->rt, &desc, &buffer));
    MCL_TRY(mcl_map(s->rt, buffer, CL_MAP_READ | CL_MAP_WRITE, &mapping));
    void *ordinary = mcl_scope_alloc(s->rt->scope, desc.size, 1);
    if (!ordinary)
        return CL_OUT_OF_HOST_MEMORY;
    j->pixels = (mcl_pixels){.data = ordinary, picture->width, picture->height};
    report_text(s->out, "size", "%zux%zu", picture->width, picture->height);

    double ms;
    MCL_TRY(sample_time(s, &ms, read_file, j));
    report_number(s->out, "read_ms", ms);
    j->pixels.data = mapping.data;
    MCL_TRY(sample_time(s, &ms, read_file, j));
    report_number(s->out, "read_mapped_ms", ms);
    if (memcmp(ordinary, mapping.data, desc.size) != 0)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the mapped buffer holds other pixels");
    if (j->output) {
        MCL_TRY(sample_time(s, &ms, write_file, j));
        report_number(s->out, "write_ms", ms);
    }
    s->clock = MCL_CLOCK_HOST;
    return mcl_unmap(s->rt, &mapping);
}

int main(int argc, char **argv) {
    job j = {0};
    const option_row options[] = {
        {"-o, --output", "OUTPUT", option_text, &j.output, "time writing this file too"},
        {0},
    };
    const sample_desc desc = {.name = "bench/picture",
                              .summary = "Times reading and writing a picture file.",
                              .operand = "INPUT",
                              .options = options,
                              .settings = &j,
                              .run = run};
    return sample_main(argc, argv, &desc);
}
