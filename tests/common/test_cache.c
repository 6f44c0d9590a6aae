#include "fake_mali_fixture.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <time.h>

#define SOURCE "kernel void k(global int *out) { *out = 1; }"

static mcl_runtime *with_cache_in(mcl_runtime *rt, const char *folder) {
    mcl_runtime *cached;
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.cache_dir = folder}, &cached));
    assert_ok(mcl_scope_own(rt->scope, cached->scope, (mcl_release_fn)mcl_scope_destroy));
    return cached;
}

static mcl_runtime *with_empty_cache(mcl_runtime *rt) {
    return with_cache_in(rt, test_path(rt->scope, test_folder(rt->scope), "new/cache"));
}

/* Builds, and tells whether the cache spared the compiler, by the driver's count. */
static bool is_hit(mcl_runtime *rt, const char *source, const char *options) {
    const size_t before = fake_mali()->source_builds;
    mcl_build_report report;
    cl_program program;
    cl_kernel kernel;
    assert_ok(mcl_program_create(
        rt, &(mcl_program_desc){.source = source, .options = options, .report = &report},
        &program));
    assert_ok(mcl_kernel_create(rt, &(mcl_kernel_desc){.program = program, .name = "k"}, &kernel));
    assert_int_equal(report.from_cache, fake_mali()->source_builds == before);
    return report.from_cache;
}

/* The last of the cache's files, if there are exactly `count`. */
static const char *expect_entries(mcl_runtime *rt, size_t count) {
    glob_t found = {0};
    glob(test_path(rt->scope, rt->cache_dir, "*"), 0, NULL, &found);
    assert_int_equal(found.gl_pathc, count);
    const char *last = count ? test_path(rt->scope, "", found.gl_pathv[count - 1]) : NULL;
    globfree(&found);
    return last;
}

static void a_second_start_compiles_nothing(void **state) {
    mcl_runtime *first = with_empty_cache(*state),
                *second = with_cache_in(*state, first->cache_dir);
    assert_false(is_hit(first, SOURCE, NULL));
    assert_true(is_hit(second, SOURCE, NULL));
    assert_int_equal(fake_mali()->late_compiles, 0); /* it was saved after kernel creation */
    assert_int_equal(mcl_runtime_get_totals(first).programs_compiled, 1);
    assert_int_equal(mcl_runtime_get_totals(second).programs_from_cache, 1);
}

static void each_part_of_the_key_counts(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    assert_false(is_hit(rt, SOURCE, NULL));
    assert_false(is_hit(rt, SOURCE " ", NULL));
    assert_false(is_hit(rt, SOURCE, "-DX"));
    const char **texts[] = {&fake_mali()->device_name, &fake_mali()->device_version,
                            &fake_mali()->driver_version};
    for (size_t i = 0; i < MCL_COUNT(texts); i++) {
        *texts[i] = "OpenCL 1.2 v1.r18p0";
        assert_false(is_hit(with_cache_in(*state, rt->cache_dir), SOURCE, NULL));
        *texts[i] = NULL;
    }
    assert_true(is_hit(rt, SOURCE, NULL));
    expect_entries(rt, 6);
}

static void a_damaged_entry_never_reaches_the_driver_and_is_mended(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    assert_false(is_hit(rt, SOURCE, NULL));
    const char *path = expect_entries(rt, 1);
    char *good;
    size_t size;
    uint64_t seed = 7;
    assert_ok(mcl_file_read(rt->scope, path, SIZE_MAX, &good, &size));
    const size_t version = strlen("malicl program cache ");
    assert_memory_equal(good, "malicl program cache 1\n", version + 2);

    const size_t places[] = {0, version, size - 1, test_random_between(&seed, 200, size - 9)};
    for (size_t i = 0; i < 2 * MCL_COUNT(places); i++) {
        good[places[i / 2]] ^= 3; /* the version becomes 2 */
        test_write_file(path, good, i % 2 ? places[i / 2] : size);
        good[places[i / 2]] ^= 3;
        assert_false(is_hit(rt, SOURCE, NULL));
    }
    assert_int_equal(fake_mali()->binary_builds, 0);
    assert_true(is_hit(rt, SOURCE, NULL));
}

static void a_binary_that_the_driver_refuses_is_compiled_again(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    assert_false(is_hit(rt, SOURCE, NULL));
    fake_mali()->fail_name = "clBuildProgram";
    fake_mali()->fail_call = 1;
    assert_false(is_hit(rt, SOURCE, NULL));
}

static void a_home_that_cannot_be_written_costs_only_time(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    assert_false(is_hit(rt, SOURCE, NULL));
    const char *entry = expect_entries(rt, 1);

    /* Under a file, where not even root can make a folder. */
    mcl_runtime *homeless = with_cache_in(*state, test_path(rt->scope, entry, "cache"));
    assert_false(is_hit(homeless, SOURCE, NULL));
    assert_false(is_hit(homeless, SOURCE, NULL));
}

static void an_edited_header_takes_effect(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    const char *folder = test_folder(rt->scope), *header = test_path(rt->scope, folder, "name.h");
    char options[64];
    cl_kernel kernel;
    snprintf(options, sizeof options, "-I%s", folder);
    for (const char *const *name = (const char *[]){"old", "new", NULL}; *name; name++) {
        const mcl_kernel_desc desc = {.source = "kernel void\n#include \"name.h\"\n(void) {}",
                                      .options = options,
                                      .name = *name};
        test_write_file(header, *name, 3);
        assert_ok(mcl_kernel_create(rt, &desc, &kernel));
    }
}

/* All are under #if 0, so the compiler sees one program and needs no file. */
static void no_spelling_of_an_include_is_cached(void **state) {
    const char *const spellings[] = {"  #  include <x>",   "#/**/include <x>", "#inc\\\nlude <x>",
                                     "#\\\r\ninclude <x>", "%:include <x>",    "?\?=include <x>",
                                     "#include_next <x>",  "#import <x>",      "#embed <x>",
                                     "__has_include(<x>)"};
    mcl_runtime *rt = with_empty_cache(*state);
    char source[128];
    for (size_t i = 0; i < MCL_COUNT(spellings); i++) {
        snprintf(source, sizeof source, "#if 0\n%s\n#endif\n" SOURCE, spellings[i]);
        assert_false(is_hit(rt, source, NULL));
        expect_entries(rt, 0);
    }
    assert_false(is_hit(rt, "/* Sizes include the border. */" SOURCE, NULL));
    expect_entries(rt, 1);
}

static void options_that_a_binary_cannot_take(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    assert_false(is_hit(rt, SOURCE, "-cl-kernel-arg-info"));
    expect_entries(rt, 0);
    assert_false(is_hit(rt, SOURCE, "-fregister-allocation=32 -DX"));
    assert_true(is_hit(rt, SOURCE, "-fregister-allocation=32 -DX"));
}

static void one_program_can_opt_out(void **state) {
    mcl_runtime *rt = with_empty_cache(*state);
    cl_program program;
    assert_ok(
        mcl_program_create(rt, &(mcl_program_desc){.source = SOURCE, .no_cache = true}, &program));
    expect_entries(rt, 0);
}

static void set_age(const char *path, time_t seconds) {
    const struct timespec then = {.tv_sec = time(NULL) - seconds};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static void set_all_ages(const mcl_runtime *rt, time_t seconds) {
    glob_t found = {0};
    glob(test_path(rt->scope, rt->cache_dir, "*"), 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        set_age(found.gl_pathv[i], seconds);
    globfree(&found);
}

static void the_least_recently_used_entry_makes_room(void **state) {
    const char *folder = test_folder(((mcl_runtime *)*state)->scope);
    mcl_runtime *rt = with_cache_in(*state, folder);
    struct stat entry;
    assert_false(is_hit(rt, SOURCE, NULL));
    assert_int_equal(stat(expect_entries(rt, 1), &entry), 0);
    mcl_runtime *small;
    const mcl_runtime_desc desc = {.cache_dir = folder,
                                   .cache_limit = (size_t)entry.st_size * 5 / 2};
    assert_ok(mcl_runtime_create(&desc, &small));
    assert_false(is_hit(small, SOURCE " ", NULL));
    set_all_ages(rt, 100);
    assert_true(is_hit(small, SOURCE, NULL)); /* the older one is now the more recently used */

    const char *const others[] = {"0123456789abcdef.bin", "sgemm-tuning.txt"};
    for (size_t i = 0; i < MCL_COUNT(others); i++) {
        test_write_file(test_path(rt->scope, folder, others[i]), "not an entry", 12);
        set_age(test_path(rt->scope, folder, others[i]), 1000);
    }
    assert_false(is_hit(small, SOURCE, "-DX"));
    expect_entries(rt, 2 + MCL_COUNT(others));
    assert_true(is_hit(small, SOURCE, NULL));
    assert_true(is_hit(small, SOURCE, "-DX"));

    set_all_ages(rt, -100000); /* the board has restarted, with its clock in the past */
    assert_false(is_hit(small, SOURCE " ", NULL));
    assert_true(is_hit(small, SOURCE " ", NULL));
    mcl_runtime_destroy(small);
}

static void the_environment_sets_the_limit(void **state) {
    const char *const texts[] = {"7", "", "99999999999999999999999", "0"};
    const size_t limits[] = {7 << 20, MCL_CACHE_DEFAULT_LIMIT, SIZE_MAX, 0};
    mcl_runtime *rt = NULL;
    setenv("MALICL_CACHE_LIMIT_MB", "7 MB", 1);
    assert_fails(mcl_runtime_create(NULL, &rt), CL_INVALID_VALUE, "\"7 MB\", and not a whole");
    for (size_t i = 0; i < MCL_COUNT(texts); i++) {
        setenv("MALICL_CACHE_LIMIT_MB", texts[i], 1);
        rt = with_empty_cache(*state);
        assert_int_equal(rt->cache_limit, limits[i]);
    }
    unsetenv("MALICL_CACHE_LIMIT_MB");
    assert_false(is_hit(rt, SOURCE, NULL)); /* an entry past the whole limit is not kept */
    expect_entries(rt, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_second_start_compiles_nothing, "t860"),
        fake_test(each_part_of_the_key_counts, "t860"),
        fake_test(a_damaged_entry_never_reaches_the_driver_and_is_mended, "t860"),
        fake_test(a_binary_that_the_driver_refuses_is_compiled_again, "t860"),
        fake_test(a_home_that_cannot_be_written_costs_only_time, "t860"),
        fake_test(an_edited_header_takes_effect, "t860"),
        fake_test(no_spelling_of_an_include_is_cached, "t860"),
        fake_test(options_that_a_binary_cannot_take, "g610"),
        fake_test(one_program_can_opt_out, "t860"),
        fake_test(the_least_recently_used_entry_makes_room, "t860"),
        fake_test(the_environment_sets_the_limit, "t860"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
