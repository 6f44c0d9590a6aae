/* malicl trace: starts the file, runs the command under the layer, and closes the file. */
#include "trace_file.h"

#include <command.h>
#include <json_writer.h>
#include <layer_run.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static const char usage[] =
    "Usage: malicl trace -o TRACE.json -- COMMAND...\n"
    "Runs a command and records the OpenCL calls that it and its children make.\n"
    "Read the result with `malicl report`, or open it in Perfetto.\n"
    "The exit status is the command's.\n";

typedef struct session {
    layer_command command;
    const char *output;
    char path[PATH_MAX], draft[PATH_MAX + 8], command_line[TRACE_NAME_SIZE];
    FILE *recorded;
} session;

static cl_int write_head(FILE *stream, void *user) {
    session *run = user;
    char *words = run->command_line, quoted[TRACE_NAME_SIZE];
    const char *model = getenv("MALICL_CHOOSE_AS");
    if (model && *model) /* which changes the kernels that the trace shows */
        snprintf(words, TRACE_NAME_SIZE, "MALICL_CHOOSE_AS=%s", model);
    for (char **word = run->command.argv; *word; word++)
        snprintf(words + strlen(words), TRACE_NAME_SIZE - strlen(words), "%s%s", *words ? " " : "",
                 *word);
    json_quote(quoted, sizeof quoted, words);
    fprintf(stream,
            TRACE_HEAD "%*s{\"ph\":\"M\",\"pid\":0,\"tid\":0,\"name\":\"malicl_start\","
                       "\"args\":{\"command_line\":%s" TRACE_EVENT_END,
            (int)strlen(TRACE_CUT), "\n", quoted);
    return CL_SUCCESS;
}

static cl_int cannot_write(const session *run) {
    return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", run->output, strerror(errno));
}

/* Opening the output shows that it can be written, where its links lead, and its permissions. */
static cl_int start_draft(session *run) {
    struct stat info;
    const bool existed = stat(run->output, &info) == 0;
    if (existed && !S_ISREG(info.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "%s is not an ordinary file, which a trace must be",
                        run->output);
    int file = open(run->output, O_WRONLY | O_CREAT, 0666);
    if (file < 0 || fstat(file, &info) || close(file) || !realpath(run->output, run->path))
        return cannot_write(run);
    if (!existed)
        unlink(run->path);

    snprintf(run->draft, sizeof run->draft, "%s.XXXXXX", run->path);
    if (setenv(TRACE_PATH_VARIABLE, run->path, 1) != 0 || (file = mkstemp(run->draft)) < 0)
        return cannot_write(run);
    fchmod(file, info.st_mode & 0777);
    close(file);
    setenv(TRACE_DRAFT_VARIABLE, run->draft, 1);
    return mcl_file_replace(run->draft, write_head, run);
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
    const int status = run->command.wait_status;
    fprintf(stream,
            "{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"name\":\"malicl_end\","
            "\"args\":{\"%s\":%d}}\n" TRACE_TAIL,
            run->command.process, WIFEXITED(status) ? "exit_status" : "signal",
            WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status));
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

/* The draft is still there, so no process made a call. */
static cl_int accept_empty_trace(const session *run) {
    MCL_TRY(layer_check_started(&run->command));
    if (run->command.wait_status == 0) /* a command that failed has said why */
        fprintf(stderr, "malicl trace: %s\n", layer_explain_silence(run->command_line));
    return rename(run->draft, run->path) == 0 || errno == ENOENT ? CL_SUCCESS : cannot_write(run);
}

static cl_int record(session *run) {
    if (!run->output || !run->command.argv[0])
        return MCL_FAIL(SAMPLE_BAD_USAGE, "%s is missing", run->output ? "the command" : "-o");
    MCL_TRY(layer_prepare("trace", &run->command));
    MCL_TRY(start_draft(run));
    MCL_TRY(layer_run(&run->command));
    if (access(run->draft, F_OK) == 0)
        MCL_TRY(accept_empty_trace(run));
    if (close_trace(run) != CL_SUCCESS)
        fprintf(stderr, "malicl trace: the trace is left as it was recorded: %s\n",
                mcl_error_message());
    return CL_SUCCESS;
}

int trace_command(int argc, char **argv) {
    session run = {0};
    const option_row options[] = {
        {"-o, --output", "FILE", option_text, &run.output, "where the trace goes"}, {0}};
    const command_syntax syntax = {usage, options, .command = &run.command.argv};
    cl_int status = command_parse(argc, argv, &syntax);
    if (status == CL_SUCCESS)
        status = record(&run);
    if (status == CL_SUCCESS)
        return layer_exit_status(&run.command);
    if (*run.draft)
        unlink(run.draft);
    return command_exit_status("trace", &syntax, status);
}
