#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static cl_int io_failure(const char *verb, const char *path) {
    return MCL_FAIL(MCL_ERROR_IO, "cannot %s %s: %s", verb, path, strerror(errno ? errno : EIO));
}

/* `*data` is the caller's to free, also after a failure. */
static cl_int read_stream(FILE *stream, const char *path, size_t limit, char **data, size_t *size) {
    struct stat about;
    if (fstat(fileno(stream), &about) != 0)
        return io_failure("read", path);

    /* A pipe has no size to go by, so the room doubles until a read falls short of it. */
    size_t room = mcl_size_max((size_t)about.st_size, 4096);
    while ((uint64_t)about.st_size <= limit && *size <= limit) {
        room = mcl_size_add(mcl_size_min(room, limit), 1);
        char *grown = realloc(*data, room);
        if (!grown)
            return MCL_FAIL_NO_MEMORY();
        *data = grown;
        *size += fread(grown + *size, 1, room - *size, stream);
        if (ferror(stream))
            return io_failure("read", path);
        if (*size < room) {
            grown[*size] = '\0';
            return CL_SUCCESS;
        }
        room = mcl_size_mul(room, 2);
    }
    return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s is larger than the limit of %zu bytes", path, limit);
}

cl_int mcl_file_read(mcl_scope *scope, const char *path, size_t limit, char **data, size_t *size) {
    char *contents = NULL;
    size_t length = 0;
    *data = NULL;
    FILE *stream = fopen(path, "rbe");
    if (!stream)
        return io_failure("open", path);
    const cl_int status = read_stream(stream, path, limit, &contents, &length);
    fclose(stream);
    if (status != CL_SUCCESS) {
        free(contents);
        return status;
    }
    MCL_TRY(mcl_scope_own(scope, contents, free));
    *data = contents;
    if (size)
        *size = length;
    return CL_SUCCESS;
}

cl_int mcl_folder_create(const char *path) {
    char *partial = strdup(path);
    if (!partial)
        return MCL_FAIL_NO_MEMORY();
    /* A parent that cannot be made shows in the last mkdir. */
    for (char *slash = strchr(partial, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(partial, 0777);
        *slash = '/';
    }
    free(partial);
    struct stat about;
    if (mkdir(path, 0777) == 0 ||
        (errno == EEXIST && stat(path, &about) == 0 && S_ISDIR(about.st_mode)))
        return CL_SUCCESS;
    return io_failure("create the folder", path);
}

/* Takes `descriptor` and closes it. */
static cl_int fill(int descriptor, const char *path, bool sync, mcl_write_fn write, void *user) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!stream) {
        const cl_int failure = io_failure("write", path);
        if (descriptor >= 0)
            close(descriptor);
        return failure;
    }
    cl_int status = write(stream, user);
    if (ferror(stream) || (status == CL_SUCCESS && (fflush(stream) || (sync && fsync(descriptor)))))
        status = io_failure("write", path);
    if (fclose(stream) != 0 && status == CL_SUCCESS)
        status = io_failure("write", path);
    return status;
}

/* Not mkstemp, whose private permissions would outlive the rename. */
static int create_beside(mcl_scope *scope, const char *target, char **temporary) {
    static atomic_uint counter;
    const char *slash = strrchr(target, '/');
    const int folder_length = slash ? (int)(slash - target) + 1 : 0;
    for (;;) {
        *temporary = mcl_scope_printf(scope, "%.*s.malicl-%ld-%u.tmp", folder_length, target,
                                      (long)getpid(), atomic_fetch_add(&counter, 1));
        if (!*temporary)
            return -1;
        const int descriptor = open(*temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

static cl_int replace(mcl_scope *scope, const char *path, mcl_write_fn write, void *user) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fill(open(path, O_WRONLY | O_CLOEXEC), path, false, write, user);
    if (exists && access(path, W_OK) != 0)
        return io_failure("write", path);

    char *resolved = realpath(path, NULL), *temporary;
    MCL_TRY(mcl_scope_own(scope, resolved, free));
    const char *target = resolved ? resolved : path;
    const int descriptor = create_beside(scope, target, &temporary);
    if (descriptor < 0)
        return io_failure("write", path);
    if (exists)
        fchmod(descriptor, old.st_mode & 0777);

    cl_int status = fill(descriptor, path, true, write, user);
    if (status == CL_SUCCESS && rename(temporary, target) != 0)
        status = io_failure("replace", path);
    if (status != CL_SUCCESS)
        unlink(temporary);
    return status;
}

cl_int mcl_file_replace(const char *path, mcl_write_fn write, void *user) {
    mcl_scope *scope;
    MCL_TRY(mcl_scope_create(NULL, &scope));
    const cl_int status = replace(scope, path, write, user);
    mcl_scope_destroy(scope);
    return status;
}
