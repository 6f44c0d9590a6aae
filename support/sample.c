#define _GNU_SOURCE
#include "sample.h"

#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    EXIT_FAILED = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_UNSUPPORTED = 77,
    DEFAULT_REPEAT = 5
};

static cl_int list_devices(mcl_scope *scope, report *out) {
    mcl_device_info *devices;
    size_t count;
    char text[512];
    MCL_TRY(mcl_device_list(scope, &devices, &count));
    report_list_begin(out, "devices");
    for (size_t i = 0; i < count; i++) {
        report_row(out);
        report_count(out, "index", i);
        report_text(out, "device", "%s",
                    out->json ? devices[i].name
                              : mcl_device_describe(&devices[i], text, sizeof text));
        report_text(out, "platform", "%s", devices[i].platform_name);
    }
    return CL_SUCCESS;
}

static cl_int print_devices(report *out) {
    mcl_scope *scope;
    MCL_TRY(mcl_scope_create(NULL, &scope));
    const cl_int status = list_devices(scope, out);
    mcl_scope_destroy(scope);
    return status;
}

static void report_device(report *out, const mcl_device_info *device) {
    char text[512];
    report_text(out, "device", "%s",
                out->json ? device->name : mcl_device_describe(device, text, sizeof text));
    if (out->json)
        report_bool(out, "device_is_cpu", device->type & CL_DEVICE_TYPE_CPU);
    if (out->json && device->choose_as.arch != MCL_MALI_NONE)
        report_text(out, "choose_as", "%s", device->choose_as.model);
}

static void report_times(const sample *s) {
    const mcl_runtime_totals totals = mcl_runtime_get_totals(s->rt);
    report_number(s->out, "compile_ms", totals.compile_ms);
    report_number(s->out, "map_ms", totals.map_ms);
    report_number(s->out, "kernel_ms", s->kernel_ms);
    report_text(s->out, "clock", "%s", mcl_clock_name(s->clock));
    if (s->out->json) {
        report_count(s->out, "programs_compiled", totals.programs_compiled);
        report_count(s->out, "programs_from_cache", totals.programs_from_cache);
    }
}

/* Linux often wakes two of PoCL's threads on one core, which can halve a short kernel's speed.
 * Pinning them prevents that, but would override a caller's own choice of cores. */
static void pin_pocl_threads(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
        CPU_COUNT(&allowed) == sysconf(_SC_NPROCESSORS_ONLN))
        setenv("POCL_AFFINITY", "1", 0);
}

static void report_verified(report *out, const sample_desc *desc, bool verified) {
    if (!desc->reference || *desc->reference)
        report_bool(out, "verified", verified);
}

static cl_int run_on_device(sample *s, const sample_desc *desc, const mcl_runtime_desc *runtime) {
    if (s->repeat > SAMPLE_MAX_REPEAT)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--repeat takes at most %d", SAMPLE_MAX_REPEAT);
    if (desc->check)
        MCL_TRY(desc->check(desc->settings));
    pin_pocl_threads();
    MCL_TRY(mcl_runtime_create(runtime, &s->rt));
    s->clock = mcl_runtime_clock(s->rt);
    report_device(s->out, &s->rt->device);
    const cl_int status = desc->run(s, desc->settings);
    report_group_end(s->out);
    if (status == CL_SUCCESS) {
        report_times(s);
        report_verified(s->out, desc, true);
    }
    return status;
}

/* Ends the report, releases the device, and turns the status into the exit status. */
static int finish(sample *s, const sample_desc *desc, cl_int status) {
    const char *name = desc->name;
    if (status != CL_SUCCESS && s->out->json) {
        if (!s->rt)
            report_text(s->out, "device", "%s", "");
        report_verified(s->out, desc, false);
        report_text(s->out, "error", "%s", mcl_error_message());
    }
    mcl_runtime_destroy(s->rt);
    if (report_end(s->out) != CL_SUCCESS)
        status = MCL_ERROR_IO;
    if (status == CL_SUCCESS)
        return 0;

    fprintf(stderr, "%s: %s\n", name, mcl_error_message());
    if (status == CL_DEVICE_NOT_FOUND)
        fprintf(stderr, "Run `malicl doctor` (tools/malicl) for the cause and the fix.\n");
    if (status == SAMPLE_BAD_USAGE) {
        fprintf(stderr, "Try `%s --help`.\n", name);
        return EXIT_BAD_USAGE;
    }
    return status == MCL_ERROR_UNSUPPORTED ? EXIT_UNSUPPORTED : EXIT_FAILED;
}

int sample_main(int argc, char **argv, const sample_desc *desc) {
    report out = {0};
    sample s = {.out = &out, .repeat = desc->repeat ? desc->repeat : DEFAULT_REPEAT};
    mcl_runtime_desc runtime = desc->runtime;
    bool help = false, list = false;
    const option_row common[] = {
        {"--device", "SPEC", option_text, &runtime.device,
         "an index, gpu, cpu or a part of a name (default: MALICL_DEVICE)"},
        {"--list-devices", NULL, option_flag, &list, "list the devices and stop"},
        {"--repeat", "N", option_positive, &s.repeat, "time N warm runs and report the median"},
        {"--json", NULL, option_flag, &out.json, "print the results as one JSON object"},
        {"-h, --help", NULL, option_flag, &help, "show this help"},
        {0},
    };
    const option_row *const tables[] = {desc->options ? desc->options : &(option_row){0}, common,
                                        NULL};
    signal(SIGXFSZ, SIG_IGN); /* a file size limit then gets a message, as a full disk does */

    cl_int status = options_parse(argc, argv, tables, desc->operand ? &s.operand : NULL);
    if (status == CL_SUCCESS && help) {
        printf("Usage: %s [OPTION]... %s\n%s\n\n", desc->name, desc->operand ? desc->operand : "",
               desc->summary);
        options_print_help(tables);
        return 0;
    }
    if (status == CL_SUCCESS)
        status = list ? print_devices(&out) : run_on_device(&s, desc, &runtime);
    return finish(&s, desc, status);
}
