/* malicl replay: runs a capture, or describes it. */
#include "../src/element.h"
#include "description.h"

#include <command.h>
#include <malicl/replay.h>
#include <options.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char usage[] =
    "Usage: malicl replay FILE [OPTION]...\n"
    "Runs a captured launch, compares its outputs with the captured ones, and times it.\n"
    "This runs the code in FILE: replay only what you would run as a program.\n\n";

typedef struct settings {
    const char *file, *device, *source_output;
    bool describe, help;
    mcl_replay_desc replay;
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
    char device[512];
    report_text(out, "kernel", "%s", capture->kernel);
    report_text(out, "device", "%s", mcl_device_describe(&rt->device, device, sizeof device));
    report_text(out, "captured_on", "%s", capture->device.name);
    report_text(out, "program", "%s",
                result->from_binary  ? "the captured binary"
                : given->replay.path ? given->replay.path
                                     : "the captured source");
    if (given->replay.repeat) {
        report_number(out, "kernel_ms", result->kernel_ms);
        report_number(out, "fastest_ms", result->fastest_ms);
    }
    if (capture->kernel_ms > 0)
        report_number(out, "captured_ms", capture->kernel_ms);
    if (result->compared)
        report_count(out, "differences", result->differences);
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

static void print_warnings(const mcl_capture *capture) {
    for (size_t i = 0; i < capture->limit_count; i++)
        fprintf(stderr, "malicl replay: %s\n", capture->limits[i]);
    bool changed = false;
    for (size_t i = 0; i < capture->block_count; i++)
        changed = changed || capture->blocks[i].changed;
    if (!changed && capture->status == CL_SUCCESS)
        fputs("malicl replay: The captured launch changed no memory, as when it repeats an earlier "
              "one. A kernel that does nothing would pass too.\n",
              stderr);
}

static void release_runtime(void *rt) {
    mcl_runtime_destroy(rt);
}

static cl_int replay(mcl_scope *scope, settings *given, const mcl_capture *capture) {
    mcl_runtime *rt;
    mcl_replay_report result;
    print_warnings(capture);
    MCL_TRY(mcl_runtime_create(&(mcl_runtime_desc){.device = given->device}, &rt));
    MCL_TRY(mcl_scope_own(scope, rt, release_runtime));
    const cl_int status = mcl_capture_replay(rt, capture, &given->replay, &result);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE)
        return MCL_FAIL(status, "%s; --local sets another", mcl_error_message());
    if (status != CL_SUCCESS && status != MCL_ERROR_WRONG_RESULT)
        return status;
    print_results(given, rt, capture, &result);
    MCL_TRY(report_end(&given->out));
    return status ? MCL_FAIL(status, "the outputs differ: %s", mcl_error_message()) : CL_SUCCESS;
}

static cl_int run(mcl_scope *scope, settings *given) {
    mcl_capture *capture;
    if (!given->file)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "name a capture to replay");
    MCL_TRY(mcl_capture_open(scope, given->file, &capture));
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
    settings given = {.replay.repeat = 5};
    mcl_replay_desc *desc = &given.replay;
    const option_row options[] = {
        {"--device", "SPEC", option_text, &given.device, "an index, gpu, cpu, or part of a name"},
        {"--source", "EDITED.cl", option_text, &desc->path, "build this instead of the source"},
        {"--options", "TEXT", option_text, &desc->options, "other build options"},
        {"--local", "X,Y,Z", option_local, desc, "another work-group size; auto: the driver's"},
        {"--global", "X,Y,Z", option_sizes, desc->global, "another global size"},
        {"--repeat", "N", option_repeat, &desc->repeat, "timed runs (default 5)"},
        {"--tolerance", "X", option_tolerance, &desc->tolerance,
         "relative error allowed in floats (default: none)"},
        {"--abs-tolerance", "X", option_tolerance, &desc->absolute_tolerance,
         "absolute error allowed on top of that"},
        {"--type", "TYPE", option_type, &desc->element_type,
         "compare buffers of structs or unknown types as this"},
        {"--describe", NULL, option_flag, &given.describe, "print what FILE holds; run nothing"},
        {"--write-source", "OUT.cl", option_text, &given.source_output,
         "write out its source; run nothing"},
        {"--json", NULL, option_flag, &given.out.json, "print one JSON object"},
        {"-h, --help", NULL, option_flag, &given.help, "show this"},
        {0},
    };
    const option_row *const tables[] = {options, NULL};
    cl_int status = options_parse(argc, argv, tables, &given.file);
    if (status == CL_SUCCESS && given.help) {
        fputs(usage, stdout);
        options_print_help(tables);
        return EXIT_SUCCESS;
    }

    mcl_scope *scope = NULL;
    if (status == CL_SUCCESS)
        status = mcl_scope_create(NULL, &scope);
    if (status == CL_SUCCESS)
        status = run(scope, &given);
    mcl_scope_destroy(scope);
    if (status == CL_SUCCESS)
        return EXIT_SUCCESS;
    fprintf(stderr, "malicl replay: %s\n", mcl_error_message());
    if (status == SAMPLE_BAD_USAGE) {
        fputs("Try malicl replay --help\n", stderr);
        return EXIT_BAD_USAGE;
    }
    return status == MCL_ERROR_UNSUPPORTED ? EXIT_UNSUPPORTED : EXIT_FAILURE;
}
