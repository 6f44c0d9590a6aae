#include "test_support.h"

/* PoCL ends the process if it is asked for an on-device queue, so a return is the proof there. */
static void a_queue_is_made_only_where_it_is_supported(void **state) {
    mcl_runtime *rt = *state;
    mcl_device_enqueue_info info;
    cl_command_queue queue;
    if (mcl_device_enqueue_query(&rt->device, &info) != CL_SUCCESS) {
        assert_fails(mcl_device_queue_create(rt, NULL, &queue), MCL_ERROR_UNSUPPORTED,
                     "no device-side enqueue");
        assert_null(queue);
        return;
    }
    cl_command_queue_properties flags;
    assert_ok(mcl_device_queue_create(rt, &(mcl_device_queue_desc){.profiling = true}, &queue));
    assert_ok(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof flags, &flags, NULL));
    assert_int_equal(flags, CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT |
                                CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    const mcl_device_queue_desc larger = {.size = info.max_queue_size};
    if (info.max_queue_size > info.preferred_queue_size)
        assert_fails(mcl_device_queue_create(rt, &larger, &queue), CL_INVALID_VALUE, "already");
    const mcl_device_queue_desc huge = {.size = SIZE_MAX, .secondary = true};
    assert_fails(mcl_device_queue_create(rt, &huge, &queue), MCL_ERROR_TOO_LARGE, "MAX_SIZE");
}

static void the_language_follows_the_devices_version(void **state) {
    mcl_device_info device = ((mcl_runtime *)*state)->device;
    mcl_device_enqueue_info info;
    if (mcl_device_enqueue_query(&device, &info) != CL_SUCCESS)
        skip();
    assert_string_equal(info.options,
                        device.version < MCL_VERSION(3, 0, 0) ? "-cl-std=CL2.0" : "-cl-std=CL3.0");
    device.version = MCL_VERSION(2, 1, 0);
    assert_ok(mcl_device_enqueue_query(&device, &info));
    assert_string_equal(info.options, "-cl-std=CL2.0");
    device.version = MCL_VERSION(1, 2, 0);
    assert_fails(mcl_device_enqueue_query(&device, &info), MCL_ERROR_UNSUPPORTED, "OpenCL 1.2");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(a_queue_is_made_only_where_it_is_supported),
        device_test(the_language_follows_the_devices_version),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
