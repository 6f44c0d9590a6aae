/* malicl replay: runs a capture, tunes it or describes it. */
#include "description.h"
#include "guard.h"
#include "replay.h"
#include "tune.h"

#include <command.h>

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char usage[] =
    "Usage: malicl replay FILE [OPTION]...\n"
    "Runs a captured launch, compares its outputs with the captured ones, and times it.\n"
    "This runs the code in FILE: replay only what you would run as a program.\n";

enum {
    DEFAULT_REPEAT = 5
};

typedef struct settings {
    const char *file, *device, *source_output;
    bool describe, tune;
    tune_request search;
    mcl_replay_desc replay;
    mcl_capture *capture;
    report out;
} settings;

static cl_int option_sizes(const char *text, void *value) {
    size_t *sizes = memset(value, 0, 3 * sizeof(size_t));
    for (size_t d = 0; d < 3 && isdigit((unsigned char)*text); d++) {
        char *end;
        sizes[d] = strtoul(text, &end, 10);
        if (sizes[d] == 0 || sizes[d] == SIZE_MAX || (*end && *end != ','))
            break;
        if (!*end)
            return CL_SUCCESS;
        text = end + 1;
    }
    return MCL_FAIL(SAMPLE_BAD_USAGE, "one to three sizes from 1, such as 8,8");
}

static cl_int option_local(const char *text, void *value) {
    mcl_replay_desc *desc = value;
    desc->driver_local = strcmp(text, "auto") == 0;
    memset(desc->local, 0, sizeof desc->local);
    return desc->driver_local ? CL_SUCCESS : option_sizes(text, desc->local);
}

static cl_int option_tolerance(const char *text, void *value) {
    if (option_number(text, value) != CL_SUCCESS || *(double *)value < 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a number from 0");
    return CL_SUCCESS;
}

static cl_int option_repeat(const char *text, void *value) {
    if (option_size(text, value) != CL_SUCCESS || *(size_t *)value > MCL_REPLAY_MAX_REPEAT)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a whole number up to %d", MCL_REPLAY_MAX_REPEAT);
    return CL_SUCCESS;
}

static cl_int option_type(const char *text, void *value) {
    if (mcl_element_of_name(text).class == MCL_ELEMENT_UNKNOWN)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "an OpenCL C type such as float");
    return option_text(text, value);
}

static cl_int option_define(const char *text, void *value) {
    const size_t length = strcspn(text, "=");
    if (length == 0 || !text[length] || !text[length + 1])
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a name and its values, such as ROWS=1,2,4");
    return option_text(text, value);
}

static cl_int option_seconds(const char *text, void *value) {
    if (option_number(text, value) != CL_SUCCESS || *(double *)value <= 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a number above 0");
    return CL_SUCCESS;
}

static cl_int put_text(FILE *stream, void *text) {
    fputs(text, stream);
    return CL_SUCCESS;
}

static cl_int write_source(const settings *given, const mcl_capture *capture) {
    struct stat from, to;
    if (!capture->source)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s holds no source, only a binary", given->file);
    if (stat(given->file, &from) == 0 && stat(given->source_output, &to) == 0 &&
        from.st_dev == to.st_dev && from.st_ino == to.st_ino)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--write-source would overwrite the capture itself");
    return mcl_file_replace(given->source_output, put_text, (void *)capture->source);
}

static void print_results(settings *given, const mcl_runtime *rt, const mcl_capture *capture,
                          const mcl_replay_report *result) {
    report *out = &given->out;
    describe_replay(out, rt, capture);
    report_text(out, "program", "%s",
                result->from_binary  ? "the captured binary"
                : given->replay.path ? given->replay.path
                                     : "the captured source");
    if (given->replay.repeat) {
        report_number(out, "kernel_ms", result->kernel_ms);
        report_number(out, "fastest_ms", result->fastest_ms);
        report_count(out, "warm_runs", given->replay.repeat);
    }
    describe_captured_time(out, "captured_ms", capture);
    if (result->compared)
        report_count(out, "differences", result->differences);
    else if (capture->status == CL_SUCCESS)
        report_text(out, "not_compared", "the captured launch is not seen to write any memory");
    else
        report_text(out, "not_compared", "the captured launch failed with %s",
                    mcl_error_name(capture->status));
    if (result->differences)
        report_text(out, "first_difference", "%s", mcl_error_message());
    if (result->max_absolute_error > 0 || out->json) {
        report_number(out, "max_absolute_error", result->max_absolute_error);
        report_number(out, "max_relative_error", result->max_relative_error);
    }
    report_bool(out, "verified", result->compared && result->differences == 0);
}

/* An output that is declared as numbers of another type is compared as that type. */
static void warn_of_type(const mcl_capture *capture, const mcl_capture_arg *arg, const char *type) {
    if (!mcl_capture_arg_is_memory(arg) || !capture->blocks[arg->block].changed)
        return;
    const mcl_element declared = mcl_element_of_name(arg->type), chosen = mcl_element_of_name(type);
    if (arg->kind == MCL_CAPTURE_ARG_IMAGE ||
        (declared.size > 1 && (declared.class != chosen.class || declared.size != chosen.size)))
        fprintf(stderr, "malicl replay: --type does not apply to %s, which is declared as %s.\n",
                arg->name, arg->type);
}

static void print_warnings(const mcl_capture *capture, const mcl_replay_desc *desc,
                           bool proves_writes) {
    for (size_t i = 0; desc->element_type && i < capture->arg_count; i++)
        warn_of_type(capture, &capture->args[i], desc->element_type);
    for (size_t i = 0; i < capture->limit_count; i++)
        fprintf(stderr, "malicl replay: %s\n", capture->limits[i]);
    if (!mcl_capture_changes_memory(capture) && capture->status == CL_SUCCESS && !proves_writes)
        fputs("malicl replay: The captured launch changed no memory, as when it repeats an earlier "
              "one. A driver that runs nothing would pass too.\n",
              stderr);
}

/* Bytes are integers, so a tolerance seems to be ignored where they hold floats. */
static bool needs_type(const mcl_capture_arg *arg, const mcl_replay_desc *desc) {
    return desc->tolerance + desc->absolute_tolerance > 0 && !desc->element_type &&
           arg->kind != MCL_CAPTURE_ARG_IMAGE && strstr(arg->type, "char");
}

static void close_stream(void *stream) {
    fclose(stream);
}

/* Drivers print a kernel's text to descriptor 1, some of them as late as at exit. So that
 * descriptor becomes standard error for good, and the JSON goes to a copy of it. */
static cl_int reserve_output(mcl_scope *scope, report *out) {
    const int copy = dup(STDOUT_FILENO);
    out->stream = copy < 0 ? NULL : fdopen(copy, "w");
    if (!out->stream || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot use standard output: %s", strerror(errno));
    return mcl_scope_own(scope, out->stream, close_stream);
}

static cl_int replay_on(mcl_runtime *rt, mcl_hazards *hazards, void *user) {
    settings *given = user;
    const mcl_capture *capture = given->capture;
    mcl_replay_report result;
    const cl_int status = mcl_replay_guarded(rt, capture, &given->replay, hazards, &result);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
        return MCL_FAIL(status, "%s; --local sets another%s", mcl_error_message(),
                        strstr(mcl_error_message(), "does not divide")
                            ? ", and --round-up suits a kernel that guards its tail"
                            : "");
    if (status != CL_SUCCESS && status != MCL_ERROR_WRONG_RESULT)
        return status;
    print_results(given, rt, capture, &result);
    MCL_TRY(report_end(&given->out));
    if (status == CL_SUCCESS)
        return CL_SUCCESS;
    return MCL_FAIL(status, "the outputs differ: %s%s", mcl_error_message(),
                    needs_type(&capture->args[result.first_arg], &given->replay)
                        ? ". If those bytes hold floats, add --type float"
                        : "");
}

static cl_int replay(mcl_scope *scope, settings *given, const mcl_capture *capture) {
    print_warnings(capture, &given->replay, given->tune || mcl_replay_is_edited(&given->replay));
    if (given->out.json)
        MCL_TRY(reserve_output(scope, &given->out));
    if (given->tune)
        return tune_capture(capture, given->device, &given->replay, &given->search, &given->out);
    return guard_run(given->device, replay_on, NULL, given);
}

static cl_int check_usage(settings *given) {
    mcl_replay_desc *desc = &given->replay;
    const bool repeats = desc->repeat != SIZE_MAX;
    const bool runs = given->tune || given->device || mcl_replay_is_edited(desc) || repeats ||
                      desc->round_up || desc->element_type ||
                      desc->tolerance + desc->absolute_tolerance > 0;
    if (!given->file)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "name a capture to replay");
    if (!given->tune && (given->search.define_count || given->search.seconds > 0))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--define and --seconds need --tune");
    if (desc->round_up && desc->driver_local)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--round-up has no size to go by with --local auto");
    if (runs && (given->describe || given->source_output))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--describe and --write-source run nothing, so they take "
                                          "no other option than --json");
    desc->repeat = repeats ? desc->repeat : given->tune ? 0 : DEFAULT_REPEAT;
    return CL_SUCCESS;
}

static cl_int run(mcl_scope *scope, settings *given) {
    MCL_TRY(check_usage(given));
    MCL_TRY(mcl_capture_open(scope, given->file, &given->capture));
    const mcl_capture *capture = given->capture;
    if (!given->describe && !given->source_output)
        return replay(scope, given, capture);

    if (given->source_output)
        MCL_TRY(write_source(given, capture));
    if (given->describe) {
        describe_capture(&given->out, capture);
    } else { /* what mali-kernel-stats needs beside the file */
        report_text(&given->out, "kernel", "%s", capture->kernel);
        report_text(&given->out, "options", "%s", capture->options);
    }
    return report_end(&given->out);
}

int replay_command(int argc, char **argv) {
    settings given = {.replay.repeat = SIZE_MAX};
    mcl_replay_desc *desc = &given.replay;
    const option_row options[] = {
        {"--device", "SPEC", option_text, &given.device, "an index, gpu, cpu, or part of a name"},
        {"--source", "EDITED.cl", option_text, &desc->path, "build this instead of the source"},
        {"--options", "TEXT", option_text, &desc->options, "other build options"},
        {"--local", "X,Y,Z", option_local, desc, "another work-group size; auto: the driver's"},
        {"--global", "X,Y,Z", option_sizes, desc->global, "another global size"},
        {"--round-up", NULL, option_flag, &desc->round_up,
         "round it up to whole work-groups, for a kernel that guards its tail"},
        {"--repeat", "N", option_repeat, &desc->repeat,
         "timed runs (default 5); with --tune, of the winner"},
        {"--tolerance", "X", option_tolerance, &desc->tolerance,
         "relative error allowed in floats (default: none)"},
        {"--abs-tolerance", "X", option_tolerance, &desc->absolute_tolerance,
         "absolute error allowed on top of that"},
        {"--type", "TYPE", option_type, &desc->element_type,
         "compare buffers of bytes, structs or unknown types as this"},
        {"--tune", NULL, option_flag, &given.tune, "search for the fastest correct variant"},
        {"--define", "NAME=V1,V2", option_append,
         OPTION_LIST(given.search.defines, &given.search.define_count, option_define),
         "with --tune: values to try for a -D; may be repeated"},
        {"--seconds", "N", option_seconds, &given.search.seconds,
         "with --tune: how long to search (default 60)"},
        {"--describe", NULL, option_flag, &given.describe, "print what FILE holds; run nothing"},
        {"--write-source", "OUT.cl", option_text, &given.source_output,
         "write out its source; run nothing"},
        {"--json", NULL, option_flag, &given.out.json, "print one JSON object"},
        {0},
    };
    const command_syntax syntax = {usage, options, .operand = &given.file};
    mcl_scope *scope = NULL;
    cl_int status = command_parse(argc, argv, &syntax);
    if (status == CL_SUCCESS)
        status = mcl_scope_create(NULL, &scope);
    if (status == CL_SUCCESS)
        status = run(scope, &given);
    mcl_scope_destroy(scope);
    return command_exit_status("replay", &syntax, status);
}
