#include "test_support.h"

static void expect(const char *name, const char *model, mcl_mali_arch arch, cl_uint warp) {
    const mcl_mali_info found = mcl_mali_identify(name);
    assert_that(found.arch == arch && found.warp == warp && strcmp(found.model, model) == 0,
                "\"%s\" gave \"%s\", %s, warp %u", name, found.model,
                mcl_mali_arch_name(found.arch), found.warp);
}

static void every_model_is_known_in_every_spelling(void **state) {
    (void)state;
    const struct {
        mcl_mali_arch arch;
        cl_uint warp;
        const char *models[12];
    } families[] = {
        {MCL_MALI_MIDGARD, 1, {"T604", "T628", "T720", "T760", "T820", "T860", "T880"}},
        {MCL_MALI_BIFROST, 4, {"G31", "G51", "G71", "G72"}},
        {MCL_MALI_BIFROST, 8, {"G52", "G76"}},
        {MCL_MALI_VALHALL,
         16,
         {"G57", "G68", "G77", "G78", "G78AE", "G310", "G510", "G610", "G710", "G615", "G715"}},
        {MCL_MALI_5TH_GEN, 16, {"G620", "G720", "G625", "G725", "G925", "G1"}},
    };
    const char *const brands[] = {"Mali-", "ARM Mali-", "Immortalis-", "Mali Immortalis-"};
    const char *const suffixes[] = {"",   " r1p0", " MC10 r0p0",       " (Panfrost)",
                                    "v1", "MP4",   "-Immortalis MC12", "-Ultra MC12"};
    for (size_t f = 0; f < MCL_COUNT(families); f++) {
        for (const char *const *model = families[f].models; *model; model++) {
            for (size_t i = 0; i < MCL_COUNT(brands) * MCL_COUNT(suffixes); i++) {
                char name[64];
                snprintf(name, sizeof name, "%s%s%s", brands[i % MCL_COUNT(brands)], *model,
                         suffixes[i / MCL_COUNT(brands)]);
                expect(name, *model, families[f].arch, families[f].warp);
            }
        }
    }
    expect("Mali-LODX r0p0", "G610", MCL_MALI_VALHALL, 16);
}

static void only_whole_tokens_match(void **state) {
    (void)state;
    expect("Mali-G7", "G7", MCL_MALI_UNKNOWN, 0);
    expect("Mali-G7100", "G7100", MCL_MALI_UNKNOWN, 0);
    expect("Mali-TXYZ", "TXYZ", MCL_MALI_UNKNOWN, 0);
    expect("Mali", "", MCL_MALI_UNKNOWN, 0);
    expect("Normalize Mali-G52", "G52", MCL_MALI_BIFROST, 8);
    expect("Somalia G52", "", MCL_MALI_NONE, 0);
    expect("NVIDIA H100", "", MCL_MALI_NONE, 0);
    expect("", "", MCL_MALI_NONE, 0);
}

static void any_text_gives_a_terminated_model(void **state) {
    (void)state;
    const char *const pieces[] = {"Mali", "Immortalis", "-",        " ",  "G",
                                  "T",    "71",         "00000000", "AE", "\xff"};
    uint64_t seed = 3;
    for (int i = 0; i < 20000; i++) {
        char name[128] = "", *end = name;
        for (size_t n = test_random_between(&seed, 0, 9); n > 0; n--)
            end = stpcpy(end, pieces[test_random(&seed) % MCL_COUNT(pieces)]);
        const mcl_mali_info found = mcl_mali_identify(name);
        assert_non_null(memchr(found.model, 0, sizeof found.model));
        assert_non_null(strstr(name, found.model));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_model_is_known_in_every_spelling),
        cmocka_unit_test(only_whole_tokens_match),
        cmocka_unit_test(any_text_gives_a_terminated_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
