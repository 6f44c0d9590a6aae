#include "internal.h"

#include <errno.h>
#include <fnmatch.h>
#include <getopt.h>

enum {
    EXIT_FAILED = 1,
    EXIT_BAD_USAGE = 2,
    EXIT_SKIPPED = 77
};

typedef struct suite {
    const mcl_test_case *cases;
    size_t count;
    char **patterns;
    size_t pattern_count;
    const char *device;
    uint64_t seed; /* added to each case's own */
    bool list, help;
} suite;

static bool matches(const char *pattern, const mcl_test_case *test) {
    const char *name = mcl_test_case_name(test);
    return strcmp(pattern, name) == 0 || fnmatch(pattern, name, 0) == 0;
}

static bool is_picked(const suite *s, const mcl_test_case *test) {
    for (size_t i = 0; i < s->pattern_count; i++)
        if (matches(s->patterns[i], test))
            return true;
    return s->pattern_count == 0;
}

/* A misspelt name must not pass by running nothing. */
static bool names_a_case(const suite *s, const char *pattern) {
    for (size_t i = 0; i < s->count; i++)
        if (matches(pattern, &s->cases[i]))
            return true;
    fprintf(stderr, "no case is named %s: see --list\n", pattern);
    return false;
}

static bool parse_seed(const char *text, uint64_t *seed) {
    char *end;
    errno = 0;
    *seed = strtoull(text, &end, 10);
    if (*text >= '0' && *text <= '9' && !*end && !errno)
        return true;
    fprintf(stderr, "--seed takes a whole number, not %s\n", text);
    return false;
}

static bool parse(suite *s, int argc, char **argv) {
    static const struct option options[] = {
        {"list", no_argument, NULL, 'l'},
        {"device", required_argument, NULL, 'd'},
        {"seed", required_argument, NULL, 's'},
        {"help", no_argument, NULL, 'h'},
        {0},
    };
    optind = 0; /* start afresh, whatever the program has parsed */
    for (int found; (found = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        if (found == '?' || (found == 's' && !parse_seed(optarg, &s->seed)))
            return false;
        if (found == 'd')
            s->device = optarg;
        s->list = s->list || found == 'l';
        s->help = s->help || found == 'h';
    }
    s->patterns = argv + optind;
    s->pattern_count = (size_t)(argc - optind);
    for (size_t i = 0; i < s->pattern_count; i++)
        if (!names_a_case(s, s->patterns[i]))
            return false;
    return true;
}

static int run_cases(const suite *s, mcl_runtime *rt) {
    size_t passed = 0, failed = 0, skipped = 0;
    char device[512];
    printf("device: %s\n", mcl_device_describe(&rt->device, device, sizeof device));
    for (size_t i = 0; i < s->count; i++) {
        mcl_test_case test = s->cases[i];
        if (!is_picked(s, &test))
            continue;
        test.seed += s->seed;
        printf("%-28s ", mcl_test_case_name(&test));
        fflush(stdout); /* a kernel that crashes the process is then the last name shown */
        const cl_int status = mcl_test_case_run(rt, &test);
        if (status == CL_SUCCESS) {
            passed++;
            printf("passed\n");
        } else {
            const bool skip = status == MCL_ERROR_UNSUPPORTED;
            ++*(skip ? &skipped : &failed);
            printf("%s: %s\n", skip ? "skipped" : "FAILED", mcl_error_message());
        }
    }
    printf("%zu passed, %zu failed, %zu skipped (--seed %" PRIu64 ")\n", passed, failed, skipped,
           s->seed);
    return failed ? EXIT_FAILED : passed ? 0 : EXIT_SKIPPED;
}

int mcl_test_main(int argc, char **argv, const mcl_test_case *cases, size_t count) {
    suite s = {.cases = cases, .count = count};
    const bool parsed = parse(&s, argc, argv);
    if (!parsed || s.help) {
        fprintf(parsed ? stdout : stderr,
                "Usage: %s [--list] [--device SPEC] [--seed N] [NAME-OR-PATTERN]...\n", argv[0]);
        return parsed ? 0 : EXIT_BAD_USAGE;
    }
    if (s.list) {
        for (size_t i = 0; i < count; i++)
            if (is_picked(&s, &cases[i]))
                puts(mcl_test_case_name(&cases[i]));
        return 0;
    }
    mcl_runtime *rt;
    if (mcl_runtime_create(&(mcl_runtime_desc){.device = s.device}, &rt) != CL_SUCCESS) {
        fprintf(stderr, "%s\n", mcl_error_message());
        return EXIT_FAILED;
    }
    const int status = run_cases(&s, rt);
    mcl_runtime_destroy(rt);
    return status;
}
