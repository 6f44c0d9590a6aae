#include "fake_mali_fixture.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    SIZE = 1 << 17
};
static _Alignas(4096) char pages[SIZE];

static int make_dma_buf(void) {
    const int descriptor = memfd_create("frame", MFD_CLOEXEC);
    assert_int_equal(ftruncate(descriptor, SIZE), 0);
    return descriptor;
}

static cl_ulong property_of(cl_mem mem, cl_mem_info name) {
    cl_ulong value = 0;
    assert_ok(clGetMemObjectInfo(mem, name, sizeof value, &value, NULL));
    return value;
}

/* The T860 and the G52 list neither _dma_buf nor _host, and import both. */
static void both_kinds_import_on_every_arm_driver(void **state) {
    const int descriptor = make_dma_buf();
    cl_mem buffer;
    assert_ok(mcl_import_dma_buf(*state, descriptor, NULL, &buffer));
    assert_int_equal(property_of(buffer, CL_MEM_SIZE), SIZE);
    assert_ok(mcl_import_dma_buf(*state, descriptor, &(mcl_import_desc){.size = 100}, &buffer));
    assert_int_equal(property_of(buffer, CL_MEM_SIZE), 100);
    assert_ok(mcl_import_host(*state, pages + 64, &(mcl_import_desc){.size = 9}, &buffer));
    assert_int_equal(property_of(buffer, CL_MEM_SIZE), MCL_IMPORT_ALIGNMENT);
    assert_true(fake_mali()->imports == 3 && fake_mali()->copy_calls == 0);
    close(descriptor);
}

static void without_the_extension_nothing_is_copied_instead(void **state) {
    cl_mem buffer;
    assert_fails(mcl_import_dma_buf(*state, 0, NULL, &buffer), MCL_ERROR_UNSUPPORTED,
                 "cl_arm_import_memory");
    assert_fails(mcl_import_host(*state, pages, &(mcl_import_desc){.size = 9}, &buffer),
                 MCL_ERROR_UNSUPPORTED, "cl_arm_import_memory");
    assert_true(!buffer && fake_mali()->copy_calls == 0);
}

static void a_kind_that_the_driver_lacks_is_unsupported(void **state) {
    const int descriptor = make_dma_buf();
    cl_mem buffer;
    fake_mali()->extensions = "cl_arm_import_memory cl_arm_import_memory_host";
    assert_fails(mcl_import_dma_buf(*state, descriptor, NULL, &buffer), MCL_ERROR_UNSUPPORTED,
                 "cannot import a dma_buf");
    fake_mali()->extensions = "cl_arm_import_memory cl_arm_import_memory_dma_buf";
    assert_fails(mcl_import_host(*state, pages, &(mcl_import_desc){.size = 9}, &buffer),
                 MCL_ERROR_UNSUPPORTED, "cannot import host");
    close(descriptor);
}

static void the_descriptors_mode_limits_the_access(void **state) {
    const int descriptor = make_dma_buf();
    char path[32];
    cl_mem buffer;
    snprintf(path, sizeof path, "/dev/fd/%d", descriptor);
    const int reader = open(path, O_RDONLY);
    assert_fails(mcl_import_dma_buf(*state, reader, &(mcl_import_desc){.access = CL_MEM_READ_WRITE},
                                    &buffer),
                 CL_INVALID_VALUE, "read-only");
    assert_ok(mcl_import_dma_buf(*state, reader, NULL, &buffer));
    assert_int_equal(property_of(buffer, CL_MEM_FLAGS), CL_MEM_READ_ONLY);
    close(reader);
    close(descriptor);
}

static void bad_descriptors_and_sizes_are_named(void **state) {
    const int descriptor = make_dma_buf(), other = open("/dev/zero", O_RDWR);
    cl_mem buffer;
    assert_fails(mcl_import_dma_buf(*state, -1, NULL, &buffer), CL_INVALID_VALUE, "not open");
    assert_fails(
        mcl_import_dma_buf(*state, descriptor, &(mcl_import_desc){.size = SIZE + 1}, &buffer),
        CL_INVALID_BUFFER_SIZE, "do not fit");
    assert_fails(mcl_import_dma_buf(*state, other, NULL, &buffer), CL_INVALID_BUFFER_SIZE,
                 "needs a size");
    fake_mali()->fail_name = "clImportMemoryARM";
    fake_mali()->fail_status = CL_INVALID_VALUE;
    assert_fails(mcl_import_dma_buf(*state, descriptor, NULL, &buffer), CL_INVALID_VALUE,
                 "is the descriptor a dma_buf's?");
    close(other);
    close(descriptor);
}

static void host_memory_is_aligned_and_has_its_pages_to_itself(void **state) {
    mcl_runtime *rt = *state;
    const mcl_import_desc desc = {.size = 64};
    cl_mem first, second;
    assert_fails(mcl_import_host(rt, pages + 32, &desc, &first), CL_INVALID_VALUE, "64 bytes");
    assert_fails(mcl_import_host(rt, pages, NULL, &first), CL_INVALID_BUFFER_SIZE, "needs a size");
    assert_fails(mcl_import_host(rt, pages, &(mcl_import_desc){.size = SIZE_MAX}, &first),
                 MCL_ERROR_TOO_LARGE, "limit");
    assert_ok(mcl_import_host(rt, pages, &desc, &first));
    assert_fails(mcl_import_host(rt, pages + 128, &desc, &second), CL_INVALID_OPERATION,
                 "no other import shares");
    assert_true(mcl_scope_release(rt->scope, first));
    assert_ok(mcl_import_host(rt, pages + 128, &desc, &second));
}

static void commands_need_version_1_1(void **state) {
    mcl_runtime *rt = *state;
    cl_mem buffer;
    mcl_mapping mapping;
    assert_ok(mcl_import_host(rt, pages, &(mcl_import_desc){.size = SIZE}, &buffer));
    assert_false(mcl_import_allows_commands(&rt->device));
    assert_fails(mcl_map(rt, buffer, CL_MAP_READ, &mapping), CL_INVALID_OPERATION, "1.1.0");
    fake_mali()->import_version = MCL_VERSION(1, 1, 0);
    memcpy(pages, "later", 6);
    assert_true(mcl_import_allows_commands(&rt->device));
    assert_ok(mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    assert_string_equal(mapping.data, "later");
}

static void the_driver_syncs_when_asked_whatever_its_age(void **state) {
    const int descriptor = make_dma_buf();
    const mcl_import_desc synced = {.driver_syncs = true};
    cl_mem buffer;
    assert_ok(mcl_import_dma_buf(*state, descriptor, NULL, &buffer));
    assert_false(fake_mali()->import_consistency);
    assert_ok(mcl_import_dma_buf(*state, descriptor, &synced, &buffer));
    assert_true(fake_mali()->import_consistency);
    fake_mali()->profile = "t860";
    assert_ok(mcl_import_dma_buf(fake_test_reopen(state, NULL), descriptor, &synced, &buffer));
    assert_true(fake_mali()->import_consistency);
    close(descriptor);
}

static void each_plane_gets_a_sub_buffer_and_an_image(void **state) {
    const int descriptor = make_dma_buf();
    const cl_buffer_region chroma = {SIZE / 2, SIZE / 4};
    mcl_image_desc shape = {.width = 50, .height = 8, .format = {CL_R, CL_UNORM_INT8}};
    cl_mem frame, image;
    cl_int status;
    assert_ok(mcl_import_dma_buf(*state, descriptor, NULL, &frame));
    shape.buffer = clCreateSubBuffer(frame, 0, CL_BUFFER_CREATE_TYPE_REGION, &chroma, &status);
    assert_ok(status);
    assert_ok(mcl_image_create(*state, &shape, &image));
    assert_ok(clReleaseMemObject(shape.buffer));
    close(descriptor);
}

static void the_driver_may_accept_a_finer_pitch(void **state) {
    mcl_runtime *rt = *state;
    mcl_image_desc shape = {
        .width = 70, .height = 8, .format = {CL_RGBA, CL_UNORM_INT8}, .row_pitch = 320};
    cl_mem image;
    assert_ok(mcl_import_host(rt, pages, &(mcl_import_desc){.size = SIZE}, &shape.buffer));
    assert_int_equal(mcl_import_pitch_alignment(rt->context, &rt->device, shape.format), 256);
    assert_fails(mcl_image_create(rt, &shape, &image), CL_INVALID_IMAGE_DESCRIPTOR, "of 256");
    fake_mali()->extensions = "cl_khr_image2d_from_buffer cl_ext_image_requirements_info";
    assert_int_equal(mcl_import_pitch_alignment(rt->context, &rt->device, shape.format), 64);
}

static void a_map_copies_on_mesa_and_on_a_discrete_gpu(void **state) {
    const mcl_runtime *rt = *state;
    assert_int_equal(mcl_map_copies(&rt->device), strcmp(fake_mali()->profile, "mesa") == 0);
    fake_mali()->discrete = true;
    assert_true(mcl_map_copies(&fake_test_reopen(state, NULL)->device));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test_on_arm(both_kinds_import_on_every_arm_driver),
        fake_test(without_the_extension_nothing_is_copied_instead, "mesa"),
        fake_test(a_kind_that_the_driver_lacks_is_unsupported, "g610"),
        fake_test(the_descriptors_mode_limits_the_access, "g610"),
        fake_test(bad_descriptors_and_sizes_are_named, "g610"),
        fake_test(host_memory_is_aligned_and_has_its_pages_to_itself, "t860"),
        fake_test(commands_need_version_1_1, "g610"),
        fake_test(the_driver_syncs_when_asked_whatever_its_age, "g610"),
        fake_test_on_arm(each_plane_gets_a_sub_buffer_and_an_image),
        fake_test(the_driver_may_accept_a_finer_pitch, "g610"),
        fake_test_on_all(a_map_copies_on_mesa_and_on_a_discrete_gpu),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
