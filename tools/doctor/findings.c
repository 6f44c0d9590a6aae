/* Collecting and printing what the checks found. */
#include "doctor.h"

#include "json_writer.h"

#include <stdarg.h>

#define FORMAT_INTO(field, format)                                                                 \
    do {                                                                                           \
        va_list args;                                                                              \
        va_start(args, format);                                                                    \
        vsnprintf(field, sizeof(field), format, args);                                             \
        va_end(args);                                                                              \
    } while (0)

/* When the list is full its last entry is reused, since the later layers say the most. */
static finding *add_finding(examination *exam, const char *layer, const char *fix) {
    exam->finding_count = mcl_size_min(exam->finding_count + 1, MCL_COUNT(exam->findings));
    finding *added = &exam->findings[exam->finding_count - 1];
    snprintf(added->layer, sizeof added->layer, "%s", layer);
    snprintf(added->fix, sizeof added->fix, "%s", fix);
    return added;
}

void note_ok(examination *exam, const char *layer, const char *format, ...) {
    finding *added = add_finding(exam, layer, "");
    FORMAT_INTO(added->detail, format);
}

void note_problem(examination *exam, const char *layer, const char *fix, const char *format, ...) {
    finding *added = add_finding(exam, layer, fix);
    FORMAT_INTO(added->detail, format);
}

void note_step(examination *exam, const char *format, ...) {
    FORMAT_INTO(exam->step, format);
}

void note_fact(examination *exam, const char *name, bool is_text, const char *format, ...) {
    if (exam->fact_count == MCL_COUNT(exam->facts))
        return;
    fact *added = &exam->facts[exam->fact_count++];
    snprintf(added->name, sizeof added->name, "%s", name);
    added->is_text = is_text;
    FORMAT_INTO(added->value, format);
}

bool is_healthy(const examination *exam) {
    return exam->kernel_ran && !exam->program_fails &&
           (exam->mali_works || exam->driver == DRIVER_NO_MALI);
}

const char *unless_caused_below(const examination *exam, const char *fix) {
    if (exam->driver == DRIVER_UTGARD)
        return "this GPU has no OpenCL driver; pocl-opencl-icd runs kernels on the CPU";
    if (exam->driver == DRIVER_UNBOUND)
        return "mend the kernel driver first: see above";
    if (exam->driver != DRIVER_NO_MALI && !exam->node_opens)
        return "mend the device node first: see above";
    return fix;
}

static const char *status_of(const examination *exam, const finding *found) {
    if (!found->fix[0])
        return "ok";
    return is_healthy(exam) ? "warning" : "failed";
}

void print_text(const examination *exam) {
    for (size_t i = 0; i < exam->finding_count; i++) {
        const finding *found = &exam->findings[i];
        printf("%-8s%-15s%s\n", status_of(exam, found), found->layer, found->detail);
        if (found->fix[0])
            printf("%23sfix: %s\n", "", found->fix);
    }
    if (exam->fact_count)
        putchar('\n');
    for (size_t i = 0; i < exam->fact_count; i++)
        printf("%-27s%s\n", exam->facts[i].name, exam->facts[i].value);
    puts(is_healthy(exam) ? "\nOpenCL works." : "\nStart with the first check that failed.");
}

void print_json(const examination *exam) {
    json_writer out = {.stream = stdout};
    json_begin_object(&out, NULL);
    json_bool(&out, "ok", is_healthy(exam));
    json_bool(&out, "verified", exam->kernel_ran);
    json_begin_array(&out, "checks");
    for (size_t i = 0; i < exam->finding_count; i++) {
        const finding *found = &exam->findings[i];
        json_begin_object(&out, NULL);
        json_string(&out, "layer", found->layer);
        json_string(&out, "status", status_of(exam, found));
        json_string(&out, "detail", found->detail);
        if (found->fix[0])
            json_string(&out, "fix", found->fix);
        json_end(&out);
    }
    json_end(&out);
    json_begin_object(&out, "facts");
    for (size_t i = 0; i < exam->fact_count; i++) {
        const fact *known = &exam->facts[i];
        (known->is_text ? json_string : json_raw)(&out, known->name, known->value);
    }
    json_finish(&out);
}
