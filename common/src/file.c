#include "internal.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static cl_int io_failure(const char *verb, const char *path) {
    return MCL_FAIL(MCL_ERROR_IO, "cannot %s %s: %s", verb, path, strerror(errno ? errno : EIO));
}

void *mcl_prefer_huge_pages(void *memory, size_t size) {
    const size_t huge = 2 << 20, ahead = -(uintptr_t)memory % huge;
    if (memory && size >= ahead + huge)
        madvise((char *)memory + ahead, (size - ahead) / huge * huge, MADV_HUGEPAGE);
    return memory;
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
        char *grown = mcl_prefer_huge_pages(realloc(*data, room), room);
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

static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash - path) + 1 : 0;
}

/* Not realpath, which gives up on a link to a file that is not there yet. NULL if out of memory. */
static const char *follow_links(mcl_scope *scope, const char *path) {
    char text[PATH_MAX];
    ssize_t length;
    for (int hops = 0; path && hops < 40 && (length = readlink(path, text, sizeof text)) > 0;
         hops++)
        path = mcl_scope_printf(scope, "%.*s%.*s", text[0] == '/' ? 0 : folder_length(path), path,
                                (int)length, text);
    return path;
}

/* A file beside the target. It has no name while it is written, where the system can do that, so
 * that a process that is killed leaves nothing behind. */
typedef struct temporary {
    int descriptor;
    char link[32];    /* to a file without a name */
    const char *name; /* once it has one */
} temporary;

static void open_nameless(mcl_scope *scope, const char *target, temporary *file) {
    const char *folder = mcl_scope_printf(scope, "%.*s.", folder_length(target), target);
    if (folder && access("/proc/self/fd", X_OK) == 0)
        file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file->descriptor >= 0)
        snprintf(file->link, sizeof file->link, "/proc/self/fd/%d", file->descriptor);
}

/* Links the open file, or creates one. Not mkstemp, whose private permissions would last. */
static bool give_name(mcl_scope *scope, const char *target, temporary *file) {
    static atomic_uint counter;
    while (!file->name) {
        const char *name = mcl_scope_printf(scope, "%.*s.malicl-%ld-%u.tmp", folder_length(target),
                                            target, (long)getpid(), atomic_fetch_add(&counter, 1));
        if (!name)
            return false;
        if (!file->link[0])
            file->descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (file->link[0] ? linkat(AT_FDCWD, file->link, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0
                          : file->descriptor >= 0)
            file->name = name;
        else if (errno != EEXIST)
            return false;
    }
    return true;
}

static cl_int replace(mcl_scope *scope, const char *path, mcl_write_fn write, void *user) {
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fill(open(path, O_WRONLY | O_CLOEXEC), path, false, write, user);
    if (exists ? access(path, W_OK) != 0 : errno != ENOENT)
        return io_failure("write", path);

    const char *target = follow_links(scope, path);
    if (!target)
        return CL_OUT_OF_HOST_MEMORY;
    temporary file = {.descriptor = -1};
    open_nameless(scope, target, &file);
    if (file.descriptor < 0 && !give_name(scope, target, &file))
        return io_failure("write", path);
    if (exists)
        fchmod(file.descriptor, old.st_mode & 0777);

    cl_int status = fill(fcntl(file.descriptor, F_DUPFD_CLOEXEC, 0), path, true, write, user);
    if (status == CL_SUCCESS &&
        (!give_name(scope, target, &file) || rename(file.name, target) != 0))
        status = io_failure("replace", path);
    if (status != CL_SUCCESS && file.name)
        unlink(file.name);
    close(file.descriptor);
    return status;
}

cl_int mcl_file_replace(const char *path, mcl_write_fn write, void *user) {
    mcl_scope *scope;
    MCL_TRY(mcl_scope_create(NULL, &scope));
    const cl_int status = replace(scope, path, write, user);
    mcl_scope_destroy(scope);
    return status;
}
