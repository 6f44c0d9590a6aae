/* Keeps the cache's folder within its limit. An entry's modification time is that of its last use,
 * since boards often mount their storage without access times. */
#include "cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct stored {
    const char *name;
    struct timespec used;
    uint64_t size;
} stored;

static int has_entry_name(const struct dirent *file) {
    return strspn(file->d_name, "0123456789abcdef") == 16 && !strcmp(file->d_name + 16, ".bin");
}

static int newest_first(const void *left, const void *right) {
    const struct timespec a = ((const stored *)left)->used, b = ((const stored *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec > b.tv_sec ? -1 : 1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* The user chooses the folder, so a file with such a name could be another program's. */
static bool is_ours(int folder, const char *name) {
    char start[sizeof MCL_CACHE_HEADING - 1];
    const int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool ours = read(file, start, sizeof start) == (ssize_t)sizeof start &&
                      memcmp(start, MCL_CACHE_HEADING, sizeof start) == 0;
    close(file);
    return ours;
}

static void drop_oldest(int folder, struct dirent **files, size_t file_count, const char *newest,
                        uint64_t limit) {
    stored *entries = calloc(file_count, sizeof *entries);
    if (!entries)
        return;
    size_t count = 0;
    uint64_t total = 0;
    for (size_t i = 0; i < file_count; i++) {
        struct stat about;
        const char *name = files[i]->d_name;
        if (fstatat(folder, name, &about, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(about.st_mode))
            continue;
        total += (uint64_t)about.st_size;
        /* The new entry stays whatever its date, since a board's clock often starts in the past. */
        if (strcmp(name, newest) != 0)
            entries[count++] = (stored){name, about.st_mtim, (uint64_t)about.st_size};
    }
    qsort(entries, count, sizeof *entries, newest_first);
    while (count > 0 && total > limit) {
        const stored *oldest = &entries[--count];
        if (is_ours(folder, oldest->name))
            unlinkat(folder, oldest->name, 0);
        total -= oldest->size;
    }
    free(entries);
}

void mcl_cache_trim(const char *folder, const char *newest_path, uint64_t limit) {
    struct dirent **files;
    const int count = scandir(folder, &files, has_entry_name, NULL);
    if (count < 0)
        return;
    const int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0 && count > 0)
        drop_oldest(descriptor, files, (size_t)count, strrchr(newest_path, '/') + 1, limit);
    if (descriptor >= 0)
        close(descriptor);
    for (int i = 0; i < count; i++)
        free(files[i]);
    free(files);
}
