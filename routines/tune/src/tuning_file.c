/* Finding, reading and updating tuning files. */
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include "format.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

const char *mcl_tuning_path(const mcl_device_info *device, const char *stem, char *path,
                            size_t size) {
    const char *named = stem ? NULL : getenv("MALICL_TUNING"), *config = getenv("XDG_CONFIG_HOME"),
               *home = getenv("HOME");
    /* What is found while a device stands in for a Mali stays apart from its own tuning. */
    char name[sizeof device->name + sizeof " as " + sizeof device->choose_as.model];
    snprintf(name, sizeof name, "%s%s%s", device->name, *device->choose_as.model ? " as " : "",
             device->choose_as.model);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '-';
    stem = stem ? stem : "tuning";

    int length = -1;
    if (named && *named)
        length = snprintf(path, size, "%s", named);
    else if (config && *config)
        length = snprintf(path, size, "%s/malicl/%s-%s.txt", config, stem, name);
    else if (home && *home)
        length = snprintf(path, size, "%s/.config/malicl/%s-%s.txt", home, stem, name);
    return length >= 0 && (size_t)length < size ? path : NULL;
}

cl_int mcl_tuning_read(mcl_scope *scope, const mcl_device_info *device, const char *path,
                       mcl_tuning_entry **entries, size_t *count) {
    tuning_contents contents = {.device = device};
    const cl_int status = mcl_tuning_load(scope, path, &contents);
    *entries = contents.entries;
    *count = contents.count;
    return status;
}

static void folder_of(const char *path, char folder[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)(slash - path) + 1 : 1, slash ? path : ".");
}

cl_int mcl_tuning_prepare(const char *path) {
    char folder[PATH_MAX];
    struct stat about;
    const bool exists = stat(path, &about) == 0;
    if (exists && !S_ISREG(about.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: it is not a regular file", path);
    if (exists && (uintmax_t)about.st_size > MCL_TUNING_MAX_FILE_SIZE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s is past a tuning file's limit of %zu bytes", path,
                        MCL_TUNING_MAX_FILE_SIZE);
    folder_of(path, folder);
    MCL_TRY(mcl_folder_create(folder));
    if (access(folder, W_OK) != 0 || (exists && access(path, R_OK) != 0))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
    return CL_SUCCESS;
}

static cl_int write_bytes(FILE *stream, void *user) {
    const tuning_contents *contents = user;
    fwrite(contents->text, 1, contents->size, stream);
    return CL_SUCCESS;
}

/* Copies the file to the first free name of FILE.old, FILE.old2 and so on. */
static cl_int keep_old(const char *path, tuning_contents *contents) {
    char old[PATH_MAX + 16];
    snprintf(old, sizeof old, "%s.old", path);
    for (unsigned i = 2; access(old, F_OK) == 0; i++)
        snprintf(old, sizeof old, "%s.old%u", path, i);
    return mcl_file_replace(old, write_bytes, contents);
}

static cl_int update(mcl_scope *scope, const mcl_device_info *device, const char *path,
                     const mcl_tuning_entry *entry, bool *set_aside) {
    tuning_contents contents = {.device = device};
    const cl_int read = access(path, F_OK) == 0 ? mcl_tuning_load(scope, path, &contents) : 0;
    MCL_TRY(read == MCL_ERROR_BAD_DATA ? keep_old(path, &contents) : read);
    if (set_aside)
        *set_aside = read == MCL_ERROR_BAD_DATA;
    tuning_change change = {device, read ? NULL : contents.text, contents.version, entry};
    return mcl_file_replace(path, mcl_tuning_write, &change);
}

cl_int mcl_tuning_store(const mcl_device_info *device, const char *path,
                        const mcl_tuning_entry *entry, bool *set_aside) {
    char folder[PATH_MAX];
    mcl_scope *scope;
    MCL_TRY(mcl_tuning_entry_check(entry));
    MCL_TRY(mcl_tuning_prepare(path));
    MCL_TRY(mcl_scope_create(NULL, &scope));

    /* The lock is on the folder, since the file is replaced. Without it, the last writer wins. */
    folder_of(path, folder);
    const int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    const cl_int status = update(scope, device, path, entry, set_aside);
    if (lock >= 0)
        close(lock);
    mcl_scope_destroy(scope);
    return status;
}
