#include "test_support.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static mcl_scope *scope;
static const char *folder, *path;

static void begin(void) {
    assert_ok(mcl_scope_create(NULL, &scope));
    folder = test_folder(scope);
    path = test_path(scope, folder, "a file");
}

static void expect_text(const char *file, const char *expected) {
    char *text;
    assert_ok(mcl_file_read(scope, file, 100, &text, NULL));
    assert_string_equal(text, expected);
}

static size_t count_entries(void) {
    DIR *listing = opendir(folder);
    assert_that(listing, "cannot list %s", folder);
    size_t count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2;
}

static cl_int write_text(FILE *stream, void *text) {
    fputs(text, stream);
    return CL_SUCCESS;
}

static cl_int write_then_fail(FILE *stream, void *fatal) {
    fputs("half", stream);
    fflush(stream);
    if (fatal)
        raise(SIGKILL);
    return MCL_FAIL(MCL_ERROR_BAD_DATA, "gave up");
}

static const char *pipe_holding(const void *data, size_t size, int *reader) {
    static char name[32];
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], data, size), size);
    close(ends[1]);
    snprintf(name, sizeof name, "/dev/fd/%d", *reader = ends[0]);
    return name;
}

static void files_and_pipes_read_whole_up_to_the_limit(void **state) {
    (void)state;
    const size_t sizes[] = {0, 1, 4095, 4096, 4097, 8194, 8195, 30011};
    static unsigned char bytes[30011];
    uint64_t seed = 4;
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (unsigned char)test_random(&seed);
    begin();
    for (size_t i = 0; i < MCL_COUNT(sizes) * 6; i++) {
        const size_t size = sizes[i / 6], limit = (size_t[]){size, SIZE_MAX, size - 1}[i % 3];
        char *data;
        size_t length;
        int reader = -1;
        test_write_file(path, bytes, size);
        const char *from = i % 2 ? pipe_holding(bytes, size, &reader) : path;
        if (limit < size) {
            assert_fails(mcl_file_read(scope, from, limit, &data, &length), MCL_ERROR_TOO_LARGE,
                         from);
        } else {
            assert_ok(mcl_file_read(scope, from, limit, &data, &length));
            assert_true(length == size && !memcmp(data, bytes, size) && !data[size]);
        }
        if (reader >= 0)
            close(reader);
    }
    mcl_scope_destroy(scope);
}

static void what_cannot_be_read_or_written_is_named(void **state) {
    (void)state;
    char *data;
    begin();
    assert_fails(mcl_file_read(scope, path, 9, &data, NULL), MCL_ERROR_IO, "a file: No such file");
    assert_fails(mcl_file_read(scope, folder, SIZE_MAX / 4, &data, NULL), MCL_ERROR_IO,
                 "Is a directory");
    assert_fails(mcl_file_read(scope, "/dev/zero", 9999, &data, NULL), MCL_ERROR_TOO_LARGE, "9999");
    assert_fails(mcl_file_replace(folder, write_text, "x"), MCL_ERROR_IO, "Is a directory");
    assert_fails(mcl_file_replace(test_path(scope, path, "x"), write_text, "x"), MCL_ERROR_IO,
                 "No such file");
    assert_fails(mcl_file_replace("/dev/full", write_text, "x"), MCL_ERROR_IO, "No space");
    mcl_scope_destroy(scope);
}

static void a_replacement_is_whole_or_absent_and_keeps_permissions(void **state) {
    (void)state;
    struct stat about;
    begin();
    test_write_file(path, "old", 3);
    assert_int_equal(chmod(path, 0640), 0);
    assert_fails(mcl_file_replace(path, write_then_fail, NULL), MCL_ERROR_BAD_DATA, "gave up");
    expect_text(path, "old");
    assert_ok(mcl_file_replace(path, write_text, "new"));
    expect_text(path, "new");
    assert_true(stat(path, &about) == 0 && (about.st_mode & 0777) == 0640);
    assert_int_equal(count_entries(), 1);
    mcl_scope_destroy(scope);
}

static void a_killed_writer_leaves_nothing_behind(void **state) {
    (void)state;
    int how;
    begin();
    test_write_file(path, "old", 3);
    const pid_t child = fork();
    if (child == 0)
        _exit(mcl_file_replace(path, write_then_fail, "fatal"));
    assert_true(waitpid(child, &how, 0) == child && WIFSIGNALED(how));
    expect_text(path, "old");
    const int nameless = open(folder, O_TMPFILE | O_WRONLY, 0600);
    const size_t entries = count_entries();
    mcl_scope_destroy(scope);
    if (nameless < 0)
        skip(); /* this file system has no O_TMPFILE */
    close(nameless);
    assert_int_equal(entries, 1);
}

static void links_are_followed_even_to_a_file_that_is_not_there(void **state) {
    (void)state;
    struct stat about;
    begin();
    const char *near = test_path(scope, folder, "near"), *far = test_path(scope, folder, "far");
    const char *loop = test_path(scope, folder, "loop");
    assert_true(!symlink("a file", near) && !symlink(near, far) && !symlink("loop", loop));
    assert_ok(mcl_file_replace(far, write_text, "first"));
    expect_text(path, "first");
    assert_ok(mcl_file_replace(far, write_text, "second"));
    expect_text(path, "second");
    assert_true(lstat(far, &about) == 0 && S_ISLNK(about.st_mode));
    assert_fails(mcl_file_replace(loop, write_text, "x"), MCL_ERROR_IO, "symbolic links");
    mcl_scope_destroy(scope);
}

static void folders_are_made_with_their_parents(void **state) {
    (void)state;
    begin();
    const char *deep = test_path(scope, folder, "x//y/z/");
    assert_ok(mcl_folder_create(deep));
    assert_ok(mcl_folder_create(deep));
    test_write_file(test_path(scope, deep, "inside"), "", 0);
    test_write_file(path, "", 0);
    assert_fails(mcl_folder_create(path), MCL_ERROR_IO, "a file");
    mcl_scope_destroy(scope);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_and_pipes_read_whole_up_to_the_limit),
        cmocka_unit_test(what_cannot_be_read_or_written_is_named),
        cmocka_unit_test(a_replacement_is_whole_or_absent_and_keeps_permissions),
        cmocka_unit_test(a_killed_writer_leaves_nothing_behind),
        cmocka_unit_test(links_are_followed_even_to_a_file_that_is_not_there),
        cmocka_unit_test(folders_are_made_with_their_parents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
