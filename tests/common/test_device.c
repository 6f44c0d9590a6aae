#include "fake_mali_fixture.h"

static void each_profile_is_read_right(void **state) {
    (void)state;
    const struct {
        const char *profile, *description;
        cl_uint version, units, group, pitch;
        bool fp64;
    } rows[] = {
        {"t860", "Mali-T860 (Mali-T860, Midgard)", MCL_VERSION(1, 2, 0), 4, 256, 16, true},
        {"g52", "Mali-G52 (Mali-G52, Bifrost)", MCL_VERSION(2, 0, 0), 2, 384, 64, false},
        {"g610", "Mali-LODX r0p0 (Mali-G610, Valhall)", MCL_VERSION(2, 1, 0), 4, 1024, 64, false},
        {"mesa", "Mali-G610 (Panfrost) (Mali-G610, Valhall)", MCL_VERSION(3, 0, 0), 4, 256, 0,
         false},
    };
    for (size_t i = 0; i < MCL_COUNT(rows); i++) {
        mcl_device_info info;
        char text[64];
        fake_mali_reset(rows[i].profile);
        assert_ok(mcl_device_find(NULL, &info));
        assert_string_equal(mcl_device_describe(&info, text, sizeof text), rows[i].description);
        assert_int_equal(info.version, rows[i].version);
        assert_int_equal(info.compute_units, rows[i].units);
        assert_int_equal(info.max_work_group_size, rows[i].group);
        assert_int_equal(info.image_pitch_alignment, rows[i].pitch);
        assert_int_equal(info.image_from_buffer, rows[i].pitch != 0);
        assert_int_equal(info.fp64, rows[i].fp64);
        assert_true(info.unified_memory && !info.dedicated_local_memory && info.images);
    }
}

static void long_texts_are_cut(void **state) {
    (void)state;
    static char name[2000];
    mcl_device_info info;
    memset(name, 'x', sizeof name - 1);
    fake_mali_reset("g52")->device_name = name;
    assert_ok(mcl_device_find(NULL, &info));
    assert_int_equal(strlen(info.name), sizeof info.name - 1);
}

static void no_device_comes_with_its_cause(void **state) {
    (void)state;
    const char *const faults[][2] = {{"no_gpu", "RUSTICL_ENABLE"},
                                     {"no_access", "/dev/mali0"},
                                     {"unavailable", "not available"}};
    for (size_t i = 0; i < MCL_COUNT(faults); i++) {
        mcl_device_info info;
        fake_mali_reset("g610")->startup = faults[i][0];
        assert_fails(mcl_device_find(NULL, &info), CL_DEVICE_NOT_FOUND, faults[i][1]);
    }
}

static const mcl_device_info devices[] = {
    {.type = CL_DEVICE_TYPE_ACCELERATOR, .name = "FPGA"},
    {.type = CL_DEVICE_TYPE_CPU, .name = "pthread-cortex"},
    {.type = CL_DEVICE_TYPE_GPU, .name = "GeForce 4090"},
    {.type = CL_DEVICE_TYPE_GPU,
     .name = "Mali-LODX r0p0",
     .mali = {.arch = MCL_MALI_VALHALL, .model = "G610"}},
};

static void a_mali_wins_then_a_gpu_then_a_cpu_in_any_order(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int round = 0; round < 500; round++) {
        mcl_device_info list[5];
        size_t best = 0, index;
        const size_t count = test_random_between(&seed, 1, MCL_COUNT(list));
        for (size_t i = 0; i < count; i++) {
            const size_t rank = test_random(&seed) % MCL_COUNT(devices);
            list[i] = devices[rank];
            best = mcl_size_max(best, rank);
        }
        assert_ok(mcl_device_choose(list, count, NULL, &index));
        assert_string_equal(list[index].name, devices[best].name);
    }
}

static void a_spec_is_an_index_a_type_or_a_part_of_a_name(void **state) {
    (void)state;
    const struct {
        const char *spec;
        size_t index;
    } rows[] = {{"0", 0},    {"2", 2},    {"cpu", 1}, {"GPU", 3}, {"geforce", 2},
                {"4090", 2}, {"g610", 3}, {"610", 3}, {"", 3}};
    size_t index;
    for (size_t i = 0; i < MCL_COUNT(rows); i++) {
        assert_ok(mcl_device_choose(devices, MCL_COUNT(devices), rows[i].spec, &index));
        assert_int_equal(index, rows[i].index);
    }
    assert_fails(mcl_device_choose(devices, 4, "4", &index), CL_DEVICE_NOT_FOUND, "2: GeForce");
    assert_fails(mcl_device_choose(devices, 2, "gpu", &index), CL_DEVICE_NOT_FOUND, "\"gpu\"");
}

static void a_cpu_is_called_one(void **state) {
    (void)state;
    char text[64];
    assert_non_null(strstr(mcl_device_describe(&devices[1], text, sizeof text), "a CPU"));
    assert_string_equal(mcl_device_describe(&devices[1], text, 4), "pth");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_profile_is_read_right),
        cmocka_unit_test(long_texts_are_cut),
        cmocka_unit_test(no_device_comes_with_its_cause),
        cmocka_unit_test(a_mali_wins_then_a_gpu_then_a_cpu_in_any_order),
        cmocka_unit_test(a_spec_is_an_index_a_type_or_a_part_of_a_name),
        cmocka_unit_test(a_cpu_is_called_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
