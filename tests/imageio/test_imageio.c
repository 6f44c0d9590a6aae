/* The calls' arguments and ownership. The Python tests beside this have the file formats. */
#include "test_support.h"

#include <malicl/imageio.h>

static int setup(void **state) {
    return mcl_scope_create(NULL, (mcl_scope **)state);
}

static int teardown(void **state) {
    mcl_scope_destroy(*state);
    return 0;
}

static mcl_pixels random_pixels(mcl_scope *scope, uint64_t *seed) {
    mcl_pixels pixels = {.width = test_random_between(seed, 1, 40),
                         .height = test_random_between(seed, 1, 40),
                         .channels = test_random(seed) % 2 ? 1 : 4};
    pixels.row_pitch = pixels.width * pixels.channels + test_random_between(seed, 0, 9);
    uint8_t *data = pixels.data = mcl_scope_alloc(scope, pixels.height, pixels.row_pitch);
    for (size_t i = 0; i < pixels.height * pixels.row_pitch; i++)
        data[i] = (uint8_t)test_random(seed);
    return pixels;
}

static void random_pixels_come_back_through_memory(void **state) {
    const char *path = test_path(*state, test_folder(*state), "a.png");
    uint64_t seed = 3;
    for (int round = 0; round < 20; round++) {
        const mcl_pixels written = random_pixels(*state, &seed);
        assert_ok(mcl_picture_write(path, &written, NULL));

        char *file;
        size_t size;
        mcl_picture *picture;
        assert_ok(mcl_file_read(*state, path, SIZE_MAX, &file, &size));
        assert_ok(mcl_picture_open_memory(*state, file, size, NULL, &picture));
        assert_int_equal(picture->grey, written.channels == 1);

        const size_t row = written.width * written.channels;
        const mcl_pixels read = {.data = mcl_scope_alloc(*state, written.height, row),
                                 .width = picture->width,
                                 .height = picture->height,
                                 .channels = written.channels == 1 ? 1 : 0};
        for (int again = 0; again < 2; again++)
            assert_ok(mcl_picture_decode(picture, &read));
        for (size_t y = 0; y < written.height; y++)
            assert_memory_equal((char *)read.data + y * row,
                                (char *)written.data + y * written.row_pitch, row);
        if (round % 2)
            mcl_picture_close(picture);
    }
}

static void wrong_arguments_are_named(void **state) {
    const char *path = test_path(*state, test_folder(*state), "a.png");
    uint8_t data[3 * 2 * 4] = {0};
    mcl_pixels pixels = {.data = data, .width = 3, .height = 2};
    mcl_picture *picture;
    assert_fails(mcl_picture_write(path, &pixels, &(mcl_picture_write_desc){.jpeg_quality = 101}),
                 CL_INVALID_VALUE, "from 1 to 100");
    assert_ok(mcl_picture_write(path, &pixels, NULL));
    assert_ok(mcl_picture_open(*state, path, &picture));

    pixels.row_pitch = 11;
    assert_fails(mcl_picture_decode(picture, &pixels), CL_INVALID_VALUE, "row pitch of 11");
    pixels.channels = 3;
    assert_fails(mcl_picture_decode(picture, &pixels), CL_INVALID_VALUE, "1 or 4 channels");
    pixels = (mcl_pixels){.data = data, .width = 2, .height = 3};
    assert_fails(mcl_picture_decode(picture, &pixels), CL_INVALID_VALUE, "is 3x2");
    pixels.data = NULL;
    assert_fails(mcl_picture_write(path, &pixels, NULL), CL_INVALID_VALUE, "no data");
    assert_fails(mcl_picture_open_memory(*state, NULL, 9, "frame", &picture), MCL_ERROR_BAD_DATA,
                 "frame is empty");
    assert_null(picture);
    mcl_picture_close(NULL);
}

static void an_output_is_checked_ahead(void **state) {
    (void)state;
    assert_ok(mcl_picture_check_output("a.b/c.PnG", 16384, 16384));
    assert_fails(mcl_picture_check_output("a.png/c", 1, 1), CL_INVALID_VALUE, "must end in");
    assert_fails(mcl_picture_check_output("a.tiff", 1, 1), CL_INVALID_VALUE, "must end in");
    assert_fails(mcl_picture_check_output("a.png", 0, 1), MCL_ERROR_BAD_DATA, "empty");
    assert_fails(mcl_picture_check_output("a.png", SIZE_MAX, 2), MCL_ERROR_TOO_LARGE, "limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(random_pixels_come_back_through_memory, setup, teardown),
        cmocka_unit_test_setup_teardown(wrong_arguments_are_named, setup, teardown),
        cmocka_unit_test(an_output_is_checked_ahead),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
