#include "fake_mali_fixture.h"

#include <math.h>

static mcl_device_info mali(const char *name, cl_uint units) {
    return (mcl_device_info){
        .type = CL_DEVICE_TYPE_GPU, .mali = mcl_mali_identify(name), .compute_units = units};
}

static double job_ms(mcl_device_info device, double gflops) {
    return mcl_budget_flops(&device, 0) / (gflops * 1e6);
}

static void a_g31_stays_far_from_the_time_out(void **state) {
    const mcl_runtime *rt = *state;
    assert_string_equal(rt->device.mali.model, "G31");
    assert_int_equal(mcl_device_family_of(&rt->device), MCL_FAMILY_BIFROST);
    assert_in_range((long)job_ms(rt->device, 4.5 / 2), 50, 100); /* at half of its peak */
    assert_int_equal(mcl_budget_items(&rt->device, 1000), 200000);
}

/* The rates are those that users measured with clpeak. */
static void a_job_at_the_peak_rate_is_neither_long_nor_tiny(void **state) {
    (void)state;
    assert_in_range((long)job_ms(mali("Mali-T628", 4), 7.2), 20, 100);
    assert_in_range((long)job_ms(mali("Mali-T604", 4), 21.8), 20, 100);
    assert_in_range((long)job_ms(mali("Mali-T860", 4), 46), 20, 100);
    assert_in_range((long)job_ms(mali("Mali-LODX r0p0", 4), 470), 20, 100);
}

static void an_unknown_model_counts_as_the_slowest_of_its_family(void **state) {
    (void)state;
    const char *const names[] = {"Mali-T699", "Mali-T604",  "Mali-T720",
                                 "Mali-T880", "Mali-G999",  "Mali-G310v1",
                                 "Mali-G57",  "Mali-G78AE", "Immortalis-G925"};
    double least = 0;
    for (size_t i = 0; i < MCL_COUNT(names); i++) {
        const mcl_device_info device = mali(names[i], 1);
        if (strstr(names[i], "99"))
            least = mcl_budget_flops(&device, 0);
        assert_true(least > 0 && mcl_budget_flops(&device, 0) >= least);
    }
    assert_true(job_ms(mali("Mali-G999", 1), 1) == job_ms(mali("Mali-G310", 1), 1));
    assert_true(job_ms(mali("Mali-G78AE", 1), 1) == job_ms(mali("Mali-G78", 1), 1));
    assert_true(job_ms(mali("Mali-G71", 1), 1) < job_ms(mali("Mali-G710", 1), 1));
}

static void units_count_unless_they_are_nonsense(void **state) {
    (void)state;
    const double one = job_ms(mali("Mali-G52", 1), 1);
    assert_true(job_ms(mali("Mali-G52", 3), 1) == 3 * one);
    assert_true(job_ms(mali("Mali-G52", 0), 1) == one);
    assert_true(job_ms(mali("Mali-G52", 9999), 1) == one);
}

static void a_measured_rate_replaces_the_estimate(void **state) {
    (void)state;
    const mcl_device_info device = mali("Mali-G610", 4);
    assert_true(mcl_budget_flops(&device, 3) == 3e8);
    const double useless[] = {-1, NAN, INFINITY};
    for (size_t i = 0; i < MCL_COUNT(useless); i++)
        assert_true(mcl_budget_flops(&device, useless[i]) == mcl_budget_flops(&device, 0));
    assert_int_equal(mcl_budget_items(&device, 1e30), 1);
    assert_int_equal(mcl_budget_items(&device, 1e-30), 0);
    assert_int_equal(mcl_budget_items(&device, 0), 0);
}

static void every_device_has_one_family(void **state) {
    (void)state;
    const struct {
        mcl_device_info device;
        const char *family;
        bool limited;
    } cases[] = {
        {mali("Mali-T860", 4), "midgard", true},
        {mali("Mali-G72", 3), "bifrost", true},
        {mali("Mali-G720-Immortalis MC12", 12), "valhall", true},
        {{.type = CL_DEVICE_TYPE_GPU}, "valhall", true},
        {{.type = CL_DEVICE_TYPE_GPU, .dedicated_local_memory = true}, "discrete", false},
        {{.type = CL_DEVICE_TYPE_CPU}, "cpu", false},
        {{.type = CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU}, "cpu", false},
        {{.type = CL_DEVICE_TYPE_ACCELERATOR}, "cpu", false},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        const mcl_device_info *device = &cases[i].device;
        assert_string_equal(mcl_device_family_name(mcl_device_family_of(device)), cases[i].family);
        assert_int_equal(isfinite(mcl_budget_flops(device, 5)) != 0, cases[i].limited);
        assert_int_equal(mcl_budget_items(device, 100) != 0, cases[i].limited);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_g31_stays_far_from_the_time_out, "g31"),
        cmocka_unit_test(a_job_at_the_peak_rate_is_neither_long_nor_tiny),
        cmocka_unit_test(an_unknown_model_counts_as_the_slowest_of_its_family),
        cmocka_unit_test(units_count_unless_they_are_nonsense),
        cmocka_unit_test(a_measured_rate_replaces_the_estimate),
        cmocka_unit_test(every_device_has_one_family),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
