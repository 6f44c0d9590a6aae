/* For the Python tests: scales one picture after another, from standard input to standard output.
 * Each is a line "FILTER DEVICE MEMORY CHANNELS WIDTH HEIGHT NEW_WIDTH NEW_HEIGHT" and its pixels.
 */
#include "harness.h"

#include <malicl/malicl.h>

#include <stdlib.h>
#include <string.h>

static size_t next_number(void) {
    const char *word = strtok(NULL, " \n");
    return word ? strtoul(word, NULL, 10) : 0;
}

/* One plan serves a run of lines that differ only in their sizes. */
static cl_int serve(mcl_runtime *rt, char *line, mcl_resize_plan **plan) {
    static char last_device[16];
    mcl_resize_desc desc = {0};
    MCL_TRY(mcl_resize_filter_parse(strtok(line, " "), &desc.filter));
    const char *device = strtok(NULL, " ");
    desc.memory = (mcl_resize_memory)next_number();
    desc.channels = next_number();
    desc.src_width = next_number();
    desc.src_height = next_number();
    desc.dst_width = next_number();
    desc.dst_height = next_number();

    const mcl_resize_desc *old = *plan ? &(*plan)->desc : NULL;
    if (!old || strcmp(device, last_device) != 0 || old->filter != desc.filter ||
        old->memory != desc.memory || old->channels != desc.channels) {
        mcl_resize_plan_destroy(*plan);
        MCL_TRY(harness_plan(rt, &desc, device, plan));
        snprintf(last_device, sizeof last_device, "%s", device);
    }

    const size_t in = desc.src_width * desc.src_height * desc.channels;
    const size_t out = desc.dst_width * desc.dst_height * desc.channels;
    uint8_t *pixels = mcl_scope_alloc(rt->scope, in + out, 1);
    if (!pixels || fread(pixels, 1, in, stdin) != in)
        return MCL_FAIL(MCL_ERROR_IO, "cannot read the pixels");
    MCL_TRY(harness_scale(*plan, &desc, pixels, pixels + in));
    fwrite(pixels + in, 1, out, stdout);
    fflush(stdout);
    mcl_scope_release(rt->scope, pixels);
    return CL_SUCCESS;
}

int main(void) {
    mcl_runtime *rt;
    mcl_resize_plan *plan = NULL;
    char line[128];
    cl_int status = mcl_runtime_create(NULL, &rt);
    while (status == CL_SUCCESS && fgets(line, sizeof line, stdin))
        status = serve(rt, line, &plan);
    mcl_runtime_destroy(rt);
    if (status != CL_SUCCESS)
        fprintf(stderr, "%s\n", mcl_error_message());
    return status != CL_SUCCESS;
}
