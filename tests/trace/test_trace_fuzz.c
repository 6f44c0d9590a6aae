/* A short, seeded run of the fuzz target over damaged copies of the fixtures. */
#include "fuzz.h"
#include "test_support.h"

enum {
    ROUNDS = 3000,
    CAPACITY = 1 << 16
};

static size_t mutate(uint8_t *data, size_t size, uint64_t *seed) {
    static const char marks[] = "\"\\{}[](),;:=&\n\r 0-9.ex/*u\xff";
    const size_t at = test_random_between(seed, 0, size - 1);
    const size_t span = test_random_between(seed, 1, mcl_size_min(size - at, 40));
    switch (test_random(seed) % 4) {
    case 0:
        data[at] = (uint8_t)marks[test_random(seed) % sizeof marks];
        return size;
    case 1:
        memmove(data + at, data + at + span, size - at - span);
        return size - span;
    case 2:
        memmove(data + at + span, data + at, size - at);
        return size + span;
    default:
        memmove(data + at, data + test_random_between(seed, 0, size - span), span);
        return size;
    }
}

static void test_damaged_copies(void **state) {
    static uint8_t copy[CAPACITY];
    uint64_t seed = 7;
    mcl_scope *scope;
    char *original;
    size_t size;
    assert_ok(mcl_scope_create(NULL, &scope));
    assert_ok(mcl_file_read(scope, *state, CAPACITY / 2, &original, &size));
    for (int round = 0; round < ROUNDS; round++) {
        size_t length = size;
        memcpy(copy, original, size);
        for (int i = 0; i <= round % 4; i++)
            length = mutate(copy, length, &seed);
        LLVMFuzzerTestOneInput(copy, round % 8 ? length : test_random_between(&seed, 0, length));
    }
    mcl_scope_destroy(scope);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(test_damaged_copies, FIXTURES "/version1.json"),
        cmocka_unit_test_prestate(test_damaged_copies, FIXTURES "/version2.json"),
        cmocka_unit_test_prestate(test_damaged_copies, FIXTURES "/version3.json"),
        cmocka_unit_test_prestate(test_damaged_copies, FIXTURES "/opencl.atp"),
        cmocka_unit_test_prestate(test_damaged_copies, FIXTURES "/hsa.atp"),
        cmocka_unit_test_prestate(test_damaged_copies, FIXTURES "/hsa_old.atp"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
