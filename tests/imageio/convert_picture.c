/* For the Python tests: convert_picture INPUT CHANNELS [OUTPUT]
 * Decodes into padded rows, and writes a picture file, or else "WIDTH HEIGHT GREY ALPHA\n" and the
 * bare pixels on standard output. Fails if the padding was touched. */
#include <malicl/error.h>
#include <malicl/imageio.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char padding[] = "padding";

static cl_int convert(mcl_scope *scope, const char *input, size_t channels, const char *output) {
    mcl_picture *picture;
    MCL_TRY(mcl_picture_open(scope, input, &picture));
    const size_t row = picture->width * channels, pitch = row + strlen(padding);
    char *data = mcl_scope_alloc(scope, picture->height, pitch);
    if (!data)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t y = 0; y < picture->height; y++)
        memcpy(data + y * pitch + row, padding, pitch - row);

    const mcl_pixels pixels = {.data = data,
                               .width = picture->width,
                               .height = picture->height,
                               .channels = channels,
                               .row_pitch = pitch};
    MCL_TRY(mcl_picture_decode(picture, &pixels));
    for (size_t y = 0; y < picture->height; y++)
        if (memcmp(data + y * pitch + row, padding, pitch - row) != 0)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "row %zu ran into its padding", y);

    if (output)
        return mcl_picture_write(output, &pixels, &(mcl_picture_write_desc){.source = picture});
    printf("%zu %zu %d %d\n", picture->width, picture->height, picture->grey, picture->alpha);
    for (size_t y = 0; y < picture->height; y++)
        fwrite(data + y * pitch, 1, row, stdout);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    mcl_scope *scope;
    if (argc < 3 || mcl_scope_create(NULL, &scope) != CL_SUCCESS)
        return 2;
    signal(SIGXFSZ, SIG_IGN); /* so that a file size limit acts as a full disk does */
    const cl_int status = convert(scope, argv[1], strtoul(argv[2], NULL, 10), argv[3]);
    mcl_scope_destroy(scope);
    if (status != CL_SUCCESS)
        fprintf(stderr, "%s: %s\n", mcl_error_name(status), mcl_error_message());
    return status != CL_SUCCESS;
}
