/* malicl trace: starts the file, runs the command under the layer, and closes the file. */
#include "command.h"
#include "json_writer.h"
#include "layer_run.h"
#include "trace_file.h"

#include <malicl/error.h>
#include <malicl/file.h>

#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>

static const char usage[] =
    "Usage: malicl trace -o TRACE.json -- COMMAND...\n"
    "Runs a command and records the OpenCL calls that it and its children make.\n"
    "Read the result with `malicl report`, or open it in Perfetto.\n\n"
    "  -o, --output FILE   where the trace goes\n"
    "  -h, --help          show this help\n\n"
    "The exit status is the command's.\n";

typedef struct session {
    char **command;
    char path[PATH_MAX];
    int wait_status;
    FILE *recorded;
} session;

static cl_int write_head(FILE *stream, void *user) {
    const session *run = user;
    char words[TRACE_NAME_SIZE] = "", quoted[TRACE_NAME_SIZE];
    for (char **word = run->command; *word; word++)
        snprintf(words + strlen(words), sizeof words - strlen(words), "%s%s", *words ? " " : "",
                 *word);
    json_quote(quoted, sizeof quoted, words);
    fprintf(stream,
            TRACE_HEAD "%*s{\"ph\":\"M\",\"pid\":0,\"tid\":0,\"name\":\"malicl_start\","
                       "\"args\":{\"command_line\":%s" TRACE_EVENT_END,
            (int)strlen(TRACE_CUT), "\n", quoted);
    return CL_SUCCESS;
}

static cl_int start_trace(session *run, const char *path) {
    struct stat info;
    if (stat(path, &info) == 0 && !S_ISREG(info.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "%s is not an ordinary file, which a trace must be", path);
    MCL_TRY(mcl_file_replace(path, write_head, run));
    if (!realpath(path, run->path) || setenv(TRACE_PATH_VARIABLE, run->path, 1) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "%s: %s", path, strerror(errno));
    return CL_SUCCESS;
}

/* Copies the events without the space that processes left unused, or a line that one died in. */
static cl_int write_closed(FILE *stream, void *user) {
    session *run = user;
    const size_t end_size = strlen(TRACE_EVENT_END);
    char *text = NULL;
    size_t capacity = 0;
    fputs(TRACE_HEAD, stream);
    for (ssize_t size; (size = getline(&text, &capacity, run->recorded)) > 0;)
        if (text[0] == '{' && (size_t)size > end_size &&
            memcmp(text + size - end_size, TRACE_EVENT_END, end_size) == 0) {
            fwrite(text, 1, (size_t)size, stream);
        }
    free(text);
    if (!feof(run->recorded))
        return MCL_FAIL(MCL_ERROR_IO, "cannot read %s: %s", run->path, strerror(errno));
    const bool exited = WIFEXITED(run->wait_status);
    fprintf(stream,
            "{\"ph\":\"M\",\"pid\":0,\"tid\":0,\"name\":\"malicl_end\","
            "\"args\":{\"%s\":%d}}\n" TRACE_TAIL,
            exited ? "exit_status" : "signal",
            exited ? WEXITSTATUS(run->wait_status) : WTERMSIG(run->wait_status));
    return CL_SUCCESS;
}

static cl_int close_trace(session *run) {
    run->recorded = fopen(run->path, "r");
    if (!run->recorded)
        return MCL_FAIL(MCL_ERROR_IO, "cannot open %s: %s", run->path, strerror(errno));
    const cl_int status = mcl_file_replace(run->path, write_closed, run);
    fclose(run->recorded);
    return status;
}

static cl_int record(session *run, const char *path) {
    MCL_TRY(layer_prepare("trace", run->command[0]));
    MCL_TRY(start_trace(run, path));
    return layer_run(run->command, &run->wait_status);
}

int trace_command(int argc, char **argv) {
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"help", no_argument, NULL, 'h'}, {0}};
    const char *path = NULL;
    for (int option; (option = getopt_long(argc, argv, "+o:h", options, NULL)) != -1;) {
        if (option != 'o') {
            fputs(usage, option == 'h' ? stdout : stderr);
            return option == 'h' ? EXIT_SUCCESS : EXIT_BAD_USAGE;
        }
        path = optarg;
    }
    if (!path || optind == argc) {
        fprintf(stderr, "malicl trace: %s is missing\n%s", path ? "the command" : "-o", usage);
        return EXIT_BAD_USAGE;
    }

    session run = {.command = argv + optind};
    const cl_int status = record(&run, path);
    if (status != CL_SUCCESS) {
        fprintf(stderr, "malicl trace: %s\n", mcl_error_message());
        return layer_failure_status(status);
    }
    if (close_trace(&run) != CL_SUCCESS)
        fprintf(stderr, "malicl trace: the trace is left as it was recorded: %s\n",
                mcl_error_message());
    return layer_exit_status(run.wait_status);
}
