#include "test_support.h"

enum {
    OBJECTS = 200
};
static int objects[OBJECTS];
static const int *released[OBJECTS];
static size_t release_count;

static void note_release(void *object) {
    assert_true(release_count < OBJECTS);
    released[release_count++] = object;
    mcl_error_set("noise from a release");
}

/* Against a model: an array of what the scope should still own. */
static void whatever_is_left_is_released_once_and_newest_first(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 200; round++) {
        uint64_t seed = round;
        bool owned[OBJECTS] = {false};
        mcl_scope *scope;
        assert_ok(mcl_scope_create(NULL, &scope));
        for (size_t i = 0; i < OBJECTS; i++) {
            assert_ok(mcl_scope_own(scope, &objects[i], note_release));
            owned[i] = true;
            const size_t pick = test_random_between(&seed, 0, i), action = test_random(&seed) % 4;
            release_count = 0;
            if (action > 1)
                continue;
            assert_int_equal((action ? mcl_scope_release : mcl_scope_disown)(scope, &objects[pick]),
                             owned[pick]);
            assert_int_equal(release_count, action && owned[pick]);
            owned[pick] = false;
        }
        size_t seen = release_count = 0;
        mcl_scope_destroy(scope);
        for (size_t i = OBJECTS; i-- > 0;)
            if (owned[i])
                assert_ptr_equal(released[seen++], &objects[i]);
        assert_int_equal(release_count, seen);
    }
}

static void nested_scopes_end_early_with_their_parent_or_after_it(void **state) {
    (void)state;
    mcl_scope *parent, *children[4];
    assert_ok(mcl_scope_create(NULL, &parent));
    for (size_t i = 0; i < 4; i++) {
        assert_ok(mcl_scope_create(parent, &children[i]));
        assert_ok(mcl_scope_own(children[i], &objects[i], note_release));
    }
    release_count = 0;
    mcl_scope_destroy(children[0]);
    assert_true(mcl_scope_release(parent, children[1]));
    assert_true(mcl_scope_disown(parent, children[3]));
    mcl_error_set("the failure");
    mcl_scope_destroy(parent);
    assert_int_equal(release_count, 3);
    mcl_scope_destroy(children[3]);
    for (size_t i = 0; i < 4; i++)
        assert_ptr_equal(released[i], &objects[i]);
    assert_string_equal(mcl_error_message(), "the failure");
}

static void memory_is_zeroed_and_impossible_sizes_are_refused(void **state) {
    (void)state;
    mcl_scope *scope;
    assert_ok(mcl_scope_create(NULL, &scope));
    assert_memory_equal(mcl_scope_alloc(scope, 3, 5), (char[15]){0}, 15);
    assert_non_null(mcl_scope_alloc(scope, 0, 4));
    assert_null(mcl_scope_alloc(scope, SIZE_MAX / 2 + 2, 2)); /* wraps to 2 */
    assert_non_null(strstr(mcl_error_message(), "out of host memory"));
    assert_ok(mcl_scope_own_mem(scope, NULL));
    assert_false(mcl_scope_release(scope, NULL));
    mcl_scope_destroy(scope);
    mcl_scope_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_is_left_is_released_once_and_newest_first),
        cmocka_unit_test(nested_scopes_end_early_with_their_parent_or_after_it),
        cmocka_unit_test(memory_is_zeroed_and_impossible_sizes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
