/* The .icd files, the drivers that they name, and the OpenCL library that programs get. */
#include "doctor.h"

#include <dlfcn.h>
#include <glob.h>
#include <malicl/loader.h>
#include <sys/stat.h>

/* Names the OpenCL driver that goes with the kernel's. */
static const char *fix_for_no_driver(const examination *exam) {
    switch (exam->driver) {
    case DRIVER_OPEN:
        return "install mesa-opencl-icd, which goes with this kernel driver";
    case DRIVER_ARM:
        return "install the board vendor's libmali, and write its path into mali.icd there";
    default:
        return unless_caused_below(
            exam, "install a driver: the board vendor's libmali for Arm's kernel driver, "
                  "mesa-opencl-icd for Panfrost or Panthor, or pocl-opencl-icd to run on the CPU; "
                  "if libmali is installed, write its path into mali.icd there");
    }
}

static void recognise(examination *exam, const char *library) {
    exam->has_libmali |= strcasestr(basename(library), "mali") != NULL;
    exam->has_rusticl |= strcasestr(basename(library), "rusticl") != NULL;
}

static const char *fix_for_dlopen(const char *error) {
    if (strstr(error, "GLIBC_") || strstr(error, "GLIBCXX_"))
        return FIX_GLIBC;
    if (strstr(error, "ELFCLASS"))
        return "the library and this program differ in being 32-bit or 64-bit: get matching builds";
    return "install the library that is missing, or correct its path";
}

/* As the ICD loader looks for it. */
static bool has_icd_entry_point(void *library) {
    void *(*find)(const char *);
    void *address = dlsym(library, "clGetExtensionFunctionAddress");
    memcpy(&find, &address, sizeof find);
    return dlsym(library, "clIcdGetPlatformIDsKHR") || (find && find("clIcdGetPlatformIDsKHR"));
}

static void check_driver(examination *exam, const char *named_by, const char *name) {
    note_step(exam, "loading %s", name);
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        const char *error = dlerror();
        note_problem(exam, "icd files", fix_for_dlopen(error), "%s: %s", named_by, error);
        return;
    }
    recognise(exam, name);
    if (has_icd_entry_point(library))
        note_ok(exam, "icd files", "%s names %s", named_by, name);
    else
        note_problem(exam, "icd files",
                     "install a libmali that has one, or load this one directly: link with "
                     "malicl::loader, and set MALICL_OPENCL_LIBRARY if it is not found",
                     "%s names %s, which has no ICD entry point, so the ICD loader passes it over",
                     named_by, name);
}

static void check_icd_file(examination *exam, mcl_scope *scope, const char *path) {
    char *name;
    if (mcl_file_read(scope, path, PATH_MAX, &name, NULL) != CL_SUCCESS) {
        note_problem(exam, "icd files", "make it a readable file of one line", "%s",
                     mcl_error_message());
        return;
    }
    name[strcspn(name, "\n")] = '\0';
    const size_t length = strlen(name);
    if (length == 0 || strchr(" \t\r", name[length - 1]))
        note_problem(exam, "icd files", "write only the library's path in it, with a Unix line end",
                     "%s %s", path,
                     length ? "has blanks or a carriage return after the name" : "is empty");
    else
        check_driver(exam, path, name);
}

static void check_icd_folder(examination *exam, mcl_scope *scope, const char *root,
                             const char *folder) {
    char pattern[PATH_MAX];
    glob_t files = {0};
    snprintf(pattern, sizeof pattern, "%s%s/*.icd", root, folder);
    if (glob(pattern, 0, NULL, &files) != 0)
        note_problem(exam, "icd files", fix_for_no_driver(exam),
                     "%s%s has no .icd file, so the ICD loader gives error -1001", root, folder);
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_icd_file(exam, scope, files.gl_pathv[i]);
    globfree(&files);
}

void check_icd_files(examination *exam, const char *root) {
    const char *chosen = getenv("OCL_ICD_VENDORS");
    const char *suffix = chosen ? strrchr(chosen, '.') : NULL;
    const bool is_file = suffix && strcmp(suffix, ".icd") == 0;
    const char *usual = "/etc/OpenCL/vendors";
    char path[PATH_MAX];
    struct stat about;
    mcl_scope *scope;
    if (mcl_scope_create(NULL, &scope) != CL_SUCCESS)
        return;

    /* The variable is a folder, an .icd file, or a driver. */
    if (!chosen || !*chosen) {
        check_icd_folder(exam, scope, root, usual);
    } else if (stat(chosen, &about) == 0 && S_ISDIR(about.st_mode)) {
        check_icd_folder(exam, scope, "", chosen);
    } else if (is_file) {
        snprintf(path, sizeof path, "%s%s/%s", root, usual, chosen);
        check_icd_file(exam, scope, stat(path, &about) == 0 ? path : chosen);
    } else {
        check_driver(exam, "OCL_ICD_VENDORS", chosen);
    }
    mcl_scope_destroy(scope);
}

/* What a program that was linked against the ICD loader asks of libOpenCL.so.1. */
static bool has_symbol_versions(const char *path) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    return !library || dlvsym(library, "clGetPlatformIDs", "OPENCL_1.0");
}

static void check_loaded(examination *exam, const mcl_loader_attempt *attempt) {
    recognise(exam, attempt->path);
    if (attempt->status != CL_SUCCESS && attempt->status != -1001) {
        note_problem(exam, "libraries",
                     "remove it, and any LD_LIBRARY_PATH that leads to it: programs need the real "
                     "driver or the ICD loader",
                     "%s fails the very first call with %s (%d), as a link-time stub does",
                     attempt->path, mcl_error_name(attempt->status), attempt->status);
        return;
    }
    note_ok(exam, "libraries", "%s%s: platforms %u, GPUs %u", attempt->path,
            attempt->chosen ? " is in use" : "", attempt->platforms, attempt->gpus);
    if (strncmp(basename(attempt->path), "libOpenCL", 9) == 0 &&
        !has_symbol_versions(attempt->path))
        note_problem(exam, "libraries", FIX_SYMBOL_VERSIONS,
                     "%s has no symbol version OPENCL_1.0, which a program that was linked against "
                     "the ICD loader asks for",
                     attempt->path);
}

/* Most of the names that the loader tries are absent from any one system. */
static bool is_only_absent(const mcl_loader_attempt *attempt) {
    const size_t length = strlen(attempt->name);
    return strncmp(attempt->error, attempt->name, length) == 0 &&
           strstr(attempt->error + length, "No such file");
}

void check_libraries(examination *exam) {
    size_t count;
    note_step(exam, "loading OpenCL");
    const mcl_loader_attempt *attempts = mcl_loader_get_attempts(&count);
    for (size_t i = 0; i < count; i++) {
        const mcl_loader_attempt *attempt = &attempts[i];
        bool repeated = false;
        for (size_t j = 0; j < i && attempt->path; j++)
            repeated |= attempts[j].path && strcmp(attempts[j].path, attempt->path) == 0;
        if (attempt->path && !repeated)
            check_loaded(exam, attempt);
        else if (!attempt->path && !is_only_absent(attempt))
            note_problem(exam, "libraries", fix_for_dlopen(attempt->error), "%s: %s", attempt->name,
                         attempt->error);
    }
    if (mcl_loader_error())
        note_problem(exam, "libraries",
                     "install ocl-icd-libopencl1, or set MALICL_OPENCL_LIBRARY to libmali's path",
                     "%s", mcl_loader_error());
}
