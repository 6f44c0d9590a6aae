/* malicl capture: runs a command under the capture layer, which does the saving. */
#include "../layer/request.h"

#include <command.h>
#include <layer_run.h>

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: malicl capture --kernel NAME [--index N] -o FILE -- COMMAND...\n"
    "Saves one kernel launch of COMMAND, for malicl replay.\n"
    "The file holds that program's kernel code and data.\n";

typedef struct settings {
    const char *kernel, *output;
    size_t index;
    layer_command command;
} settings;

static cl_int check(const settings *given) {
    if (!given->kernel || !*given->kernel || !given->output || !*given->output ||
        !given->command.argv[0])
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--kernel, -o and a command after -- are all needed");
    if (strlen(given->kernel) >= CAPTURE_NAME_SIZE)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a kernel's name is under %d bytes", CAPTURE_NAME_SIZE);
    if (given->index >= INT_MAX)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--index is under %d", INT_MAX);
    return CL_SUCCESS;
}

/* The command may change its folder, and should not run for long only to find nowhere to write. */
static cl_int resolve_output(const char *output, char path[PATH_MAX]) {
    char folder[PATH_MAX] = "";
    struct stat about;
    if (*output != '/' && !getcwd(folder, sizeof folder))
        return MCL_FAIL(MCL_ERROR_IO, "cannot find the current folder: %s", strerror(errno));
    if (snprintf(path, PATH_MAX, "%s%s%s", folder, *folder ? "/" : "", output) >= PATH_MAX)
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", output, strerror(ENAMETOOLONG));
    const bool exists = stat(path, &about) == 0;
    if (exists && S_ISDIR(about.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", output, strerror(EISDIR));
    if (access(exists ? path : dirname(memcpy(folder, path, PATH_MAX)), W_OK) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", output, strerror(errno));
    return CL_SUCCESS;
}

/* The memory has no name in any folder, so nothing is left behind however this process ends. */
static cl_int share_request(capture_request **request) {
    char path[64];
    const int descriptor = memfd_create("malicl-capture", MFD_CLOEXEC);
    *request = MAP_FAILED;
    if (descriptor >= 0 && ftruncate(descriptor, sizeof **request) == 0)
        *request = mmap(NULL, sizeof **request, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
    snprintf(path, sizeof path, "/proc/%ld/fd/%d", (long)getpid(), descriptor);
    if (*request == MAP_FAILED || setenv(CAPTURE_REQUEST_VARIABLE, path, 1) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot share memory with the command: %s", strerror(errno));
    return CL_SUCCESS;
}

static cl_int run(settings *given, capture_request **request) {
    MCL_TRY(check(given));
    MCL_TRY(layer_prepare("capture", &given->command));
    MCL_TRY(share_request(request));
    MCL_TRY(resolve_output(given->output, (*request)->path));
    memcpy((*request)->kernel, given->kernel, strlen(given->kernel) + 1);
    (*request)->index = (unsigned)given->index;
    /* A program that comes from a cache of binaries has no source to save. */
    setenv("MALICL_NO_CACHE", "1", 1);
    setenv("PYOPENCL_NO_CACHE", "1", 1);
    setenv("OPENCV_OPENCL_CACHE_ENABLE", "0", 1);
    MCL_TRY(layer_run(&given->command));
    return (*request)->seen ? CL_SUCCESS : layer_check_started(&given->command);
}

static void explain_miss(const capture_request *request, const layer_command *command) {
    const unsigned launches = request->launches;
    const size_t others = mcl_size_min(request->other_count, CAPTURE_MAX_OTHERS);
    fputs("malicl capture: nothing was saved: ", stderr);
    if (request->state == CAPTURE_BEGUN) {
        fprintf(stderr, "the command ended before the capture of %s did\n", request->kernel);
    } else if (launches) {
        fprintf(stderr, "--index is %u, but the last launch of %s was number %u\n", request->index,
                request->kernel, launches - 1);
    } else if (others) {
        fprintf(stderr, "the command never launched %s. It launched", request->kernel);
        for (size_t i = 0; i < others; i++)
            fprintf(stderr, "%s %.*s", i ? "," : "", CAPTURE_NAME_SIZE, request->others[i]);
        fputc('\n', stderr);
    } else {
        fprintf(stderr, "the command launched no kernel%s%s\n", request->seen ? "" : ". ",
                request->seen ? "" : layer_explain_silence(command->argv[0]));
    }
}

int capture_command(int argc, char **argv) {
    settings given = {0};
    const option_row options[] = {
        {"--kernel", "NAME", option_text, &given.kernel, "the kernel function"},
        {"--index", "N", option_size, &given.index, "which of its launches, from 0 (the default)"},
        {"-o, --output", "FILE", option_text, &given.output, "where to save it"},
        {0},
    };
    const command_syntax syntax = {usage, options, .command = &given.command.argv};
    capture_request *request;
    cl_int status = command_parse(argc, argv, &syntax);
    if (status == CL_SUCCESS)
        status = run(&given, &request);
    if (status != CL_SUCCESS)
        return command_exit_status("capture", &syntax, status);
    if (request->state == CAPTURE_WAITING || request->state == CAPTURE_BEGUN)
        explain_miss(request, &given.command);
    const int exit_status = layer_exit_status(&given.command);
    return exit_status == EXIT_SUCCESS && request->state != CAPTURE_SAVED ? EXIT_FAILURE
                                                                          : exit_status;
}
