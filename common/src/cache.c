#include "cache.h"

#include <ctype.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* An entry is the key with its NUL, the binary, and a checksum of the binary. The key opens with
 * the format's version, and is compared whole, so a clash of file names is only a miss. */
#define KEY_HEADING MCL_CACHE_HEADING "1\n"
#define MAX_ENTRY_SIZE ((size_t)512 << 20)

typedef struct entry_contents {
    const char *key;
    const unsigned char *binary;
    size_t size;
} entry_contents;

/* FNV-1a */
static uint64_t hash(const void *data, size_t size) {
    uint64_t value = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < size; i++)
        value = (value ^ ((const unsigned char *)data)[i]) * UINT64_C(0x100000001b3);
    return value;
}

/* systemd sets CACHE_DIRECTORY for a service, whose home is often missing or out of its reach. */
static const char *usual_folder(mcl_scope *scope) {
    const char *xdg = mcl_setting("XDG_CACHE_HOME"), *service = mcl_setting("CACHE_DIRECTORY"),
               *home = mcl_setting("HOME");
    if (xdg)
        return mcl_scope_printf(scope, "%s/malicl", xdg);
    if (service)
        return mcl_scope_printf(scope, "%.*s/malicl", (int)strcspn(service, ":"), service);
    return home ? mcl_scope_printf(scope, "%s/.cache/malicl", home) : NULL;
}

static cl_int read_limit(size_t *limit) {
    const char *text = mcl_setting("MALICL_CACHE_LIMIT_MB");
    if (text && text[strspn(text, "0123456789")])
        return MCL_FAIL(CL_INVALID_VALUE, "MALICL_CACHE_LIMIT_MB is \"%s\", and not a whole number",
                        text);
    *limit =
        text ? mcl_size_mul(strtoul(text, NULL, 10), (size_t)1 << 20) : MCL_CACHE_DEFAULT_LIMIT;
    return CL_SUCCESS;
}

cl_int mcl_cache_open(mcl_runtime *rt, const mcl_runtime_desc *desc) {
    const char *named = desc->cache_dir ? desc->cache_dir : mcl_setting("MALICL_CACHE_DIR");
    rt->cache_limit = desc->cache_limit;
    if (!rt->cache_limit)
        MCL_TRY(read_limit(&rt->cache_limit));
    if (desc->no_cache || mcl_setting_is_on("MALICL_NO_CACHE"))
        return CL_SUCCESS;
    rt->cache_dir =
        named && *named ? mcl_scope_printf(rt->scope, "%s", named) : usual_folder(rt->scope);
    /* A folder that ships with a program is read-only, and a new driver makes all of it stale. */
    if (named && access(named, R_OK) == 0 && access(named, W_OK) != 0)
        rt->spare_cache_dir = usual_folder(rt->scope);
    return CL_SUCCESS;
}

/* Joins lines that end in a backslash, as the preprocessor does before anything else. */
static void splice_lines(char *text) {
    char *out = text;
    for (const char *in = text; *in;) {
        const size_t blanks = *in == '\\' ? strspn(in + 1, " \t\r") : 0;
        if (*in == '\\' && in[1 + blanks] == '\n')
            in += blanks + 2;
        else
            *out++ = *in++;
    }
    *out = '\0';
}

/* Whether `word` stands after a '#' (in any spelling) or after a comment, which could follow one.
 * Prose that merely uses the word does not count. */
static bool has_directive(const char *text, const char *word) {
    for (const char *at = strstr(text, word); at; at = strstr(at + 1, word)) {
        const char *before = at;
        while (before > text && isspace((unsigned char)before[-1]))
            before--;
        if (before > text && before[-1] == '#')
            return true;
        if (before - text >= 2 && (!strncmp(before - 2, "*/", 2) || !strncmp(before - 2, "%:", 2) ||
                                   !strncmp(before - 2, "?=", 2)))
            return true;
    }
    return false;
}

static bool reads_other_files(mcl_scope *scope, const char *source, const char *options) {
    char *text = mcl_scope_printf(scope, "%s", source);
    if (!text)
        return true;
    splice_lines(text);
    return has_directive(text, "include") || has_directive(text, "import") ||
           has_directive(text, "embed") || strstr(text, "__has_embed") ||
           strstr(text, "__has_include") || strstr(options, "-include") ||
           strstr(options, "-imacros");
}

mcl_cache_entry mcl_cache_locate(mcl_runtime *rt, const char *source, const char *options) {
    mcl_cache_entry entry = {0};
    /* OpenCL keeps the names and types of arguments only in a program made from source. */
    if (!rt->cache_dir || strstr(options, "-cl-kernel-arg-info") ||
        reads_other_files(rt->scope, source, options))
        return entry;
    const mcl_device_info *device = &rt->device;
    entry.key = mcl_scope_printf(rt->scope, KEY_HEADING "%s\n%s\n%s\n%zu-bit\n%zu:%s\n%s",
                                 device->name, device->device_version, device->driver_version,
                                 8 * sizeof(void *), strlen(options), options, source);
    entry.name = entry.key ? hash(entry.key, strlen(entry.key)) : 0;
    return entry;
}

static const char *path_in(mcl_runtime *rt, const char *folder, const mcl_cache_entry *entry) {
    if (!folder || !entry->key)
        return NULL;
    return mcl_scope_printf(rt->scope, "%s/%016llx.bin", folder, (unsigned long long)entry->name);
}

/* Arm's driver takes this option for source, and refuses it for the binary that came of that. */
static const char *options_for_binary(mcl_scope *scope, const char *options) {
    char *kept = mcl_scope_printf(scope, "%s", options);
    for (char *at = kept; at && (at = strstr(at, "-fregister-allocation=")) != NULL;)
        memset(at, ' ', strcspn(at, " "));
    return kept;
}

static cl_program load(mcl_runtime *rt, const char *folder, const mcl_cache_entry *entry,
                       const char *options) {
    const char *path = path_in(rt, folder, entry);
    char *data;
    size_t size;
    uint64_t checksum;
    if (!path || mcl_file_read(rt->scope, path, MAX_ENTRY_SIZE, &data, &size))
        return NULL;
    const size_t key_size = strlen(entry->key) + 1;
    if (size <= key_size + sizeof checksum || memcmp(data, entry->key, key_size) != 0)
        return NULL;

    /* Drivers trust a binary and may crash on a damaged one, so it is checked here first. */
    const unsigned char *binary = (const unsigned char *)data + key_size;
    size -= key_size + sizeof checksum;
    memcpy(&checksum, binary + size, sizeof checksum);
    if (checksum != hash(binary, size))
        return NULL;
    binary = memmove(data, binary, size); /* back to an aligned address */

    options = options_for_binary(rt->scope, options);
    cl_program program =
        clCreateProgramWithBinary(rt->context, 1, &rt->device.id, &size, &binary, NULL, NULL);
    if (program && clBuildProgram(program, 1, &rt->device.id, options, NULL, NULL) != CL_SUCCESS) {
        clReleaseProgram(program);
        return NULL;
    }
    utimensat(AT_FDCWD, path, NULL, 0); /* it is now the most recently used */
    return program;
}

cl_program mcl_cache_load(mcl_runtime *rt, const mcl_cache_entry *entry, const char *options) {
    cl_program program = load(rt, rt->cache_dir, entry, options);
    return program ? program : load(rt, rt->spare_cache_dir, entry, options);
}

/* Arm's driver finishes compiling at kernel creation: a binary taken earlier saves nothing. */
static cl_int create_all_kernels(mcl_scope *scope, cl_program program) {
    cl_uint count;
    MCL_TRY_CL(clCreateKernelsInProgram(program, 0, NULL, &count));
    cl_kernel *kernels = mcl_scope_alloc(scope, count, sizeof *kernels);
    if (!kernels)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY_CL(clCreateKernelsInProgram(program, count, kernels, NULL));
    for (cl_uint i = 0; i < count; i++)
        mcl_scope_own_kernel(scope, kernels[i]);
    return CL_SUCCESS;
}

/* A program has a slot for every device of its context, and was built for one of them. */
static cl_int fetch_binary(mcl_runtime *rt, cl_program program, entry_contents *contents) {
    cl_uint count;
    MCL_TRY_CL(clGetProgramInfo(program, CL_PROGRAM_NUM_DEVICES, sizeof count, &count, NULL));
    cl_device_id *devices = mcl_scope_alloc(rt->scope, count, sizeof *devices);
    size_t *sizes = mcl_scope_alloc(rt->scope, count, sizeof *sizes);
    unsigned char **binaries = mcl_scope_alloc(rt->scope, count, sizeof *binaries);
    if (!devices || !sizes || !binaries)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY_CL(
        clGetProgramInfo(program, CL_PROGRAM_DEVICES, count * sizeof *devices, devices, NULL));
    MCL_TRY_CL(
        clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof *sizes, sizes, NULL));
    for (cl_uint i = 0; i < count; i++) {
        binaries[i] = mcl_scope_alloc(rt->scope, sizes[i], 1);
        if (!binaries[i])
            return CL_OUT_OF_HOST_MEMORY;
        if (devices[i] == rt->device.id) {
            contents->binary = binaries[i];
            contents->size = sizes[i];
        }
    }
    return clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof *binaries, binaries, NULL);
}

static cl_int write_entry(FILE *stream, void *user) {
    const entry_contents *contents = user;
    const uint64_t checksum = hash(contents->binary, contents->size);
    fwrite(contents->key, 1, strlen(contents->key) + 1, stream);
    fwrite(contents->binary, 1, contents->size, stream);
    fwrite(&checksum, sizeof checksum, 1, stream);
    return CL_SUCCESS;
}

void mcl_cache_store(mcl_runtime *rt, const mcl_cache_entry *entry, cl_program program) {
    entry_contents contents = {.key = entry->key};
    const char *folder = rt->spare_cache_dir ? rt->spare_cache_dir : rt->cache_dir;
    const char *path = path_in(rt, folder, entry);
    if (!path || mcl_folder_create(folder) != CL_SUCCESS || access(folder, W_OK) != 0 ||
        create_all_kernels(rt->scope, program) != CL_SUCCESS ||
        fetch_binary(rt, program, &contents) != CL_SUCCESS || contents.size == 0)
        return;
    if (strlen(entry->key) + 1 + contents.size + sizeof(uint64_t) <= rt->cache_limit)
        mcl_file_replace(path, write_entry, &contents);
    mcl_cache_trim(folder, path, rt->cache_limit);
}
