/* A plan's kernels, built on first use. */
#define _GNU_SOURCE
#include "state.h"

#include "activation.cl.h"
#include "prelude.cl.h"

#include <string.h>

const char *const mcl_prelude_cl = prelude_cl, *const mcl_activation_cl = activation_cl;

/* Every call of a routine comes here a dozen times, and snprintf would take as long as a launch.
 * Options that do not fit leave the text full, which `compile` refuses. */
void mcl_variant_define(mcl_variant *variant, const char *name, size_t value) {
    char digits[24] = "", *first = digits + sizeof digits - 1;
    do
        *--first = (char)('0' + value % 10);
    while (value /= 10);
    char *to = strchr(variant->options, '\0');
    const char *const end = variant->options + sizeof variant->options - 1;
    const char *const parts[] = {*variant->options ? " -D" : "-D", name, "=", first};
    for (size_t i = 0; i < MCL_COUNT(parts); i++)
        for (const char *from = parts[i]; *from && to < end;)
            *to++ = *from++;
    *to = '\0';
}

char *mcl_variant_source(mcl_scope *scope, const mcl_variant *variant) {
    size_t count = 0, size = 1;
    while (count < MCL_VARIANT_MAX_SOURCES && variant->sources[count])
        size += strlen(variant->sources[count++]);
    char *source = mcl_scope_alloc(scope, size, 1), *end = source;
    for (size_t i = 0; source && i < count; i++)
        end = stpcpy(end, variant->sources[i]);
    return source;
}

static cl_int compile(mcl_runtime *rt, const mcl_variant *variant, cl_program *program) {
    if (strlen(variant->options) + 1 == sizeof variant->options)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "the build options of %s are cut short",
                        variant->name);
    char *source = mcl_variant_source(rt->scope, variant);
    if (!source)
        return CL_OUT_OF_HOST_MEMORY;

    /* Without -w, PoCL writes to the user's stderr that it has warnings about wide vectors. */
    char options[sizeof variant->options + sizeof " -w"];
    stpcpy(stpcpy(options, variant->options), " -w");
    const mcl_program_desc desc = {.source = source, .options = options};
    const cl_int status = mcl_program_create(rt, &desc, program);
    mcl_scope_release(rt->scope, source);
    return status;
}

static bool same_program(const mcl_variant *a, const mcl_variant *b) {
    return memcmp(a->sources, b->sources, sizeof a->sources) == 0 &&
           strcmp(a->options, b->options) == 0;
}

cl_int mcl_plan_kernel(mcl_plan *plan, const mcl_variant *variant, cl_kernel *kernel) {
    cl_program program = NULL;
    for (const built_variant *built = plan->state->variants; built; built = built->next) {
        if (!same_program(&built->variant, variant))
            continue;
        program = built->program;
        if (strcmp(built->variant.name, variant->name) == 0) {
            *kernel = built->kernel;
            return CL_SUCCESS;
        }
    }
    if (!program)
        MCL_TRY(compile(plan->rt, variant, &program));
    MCL_TRY(mcl_kernel_create(
        plan->rt, &(mcl_kernel_desc){.program = program, .name = variant->name}, kernel));

    built_variant *built = mcl_scope_alloc(plan->rt->scope, 1, sizeof *built);
    if (!built)
        return CL_OUT_OF_HOST_MEMORY;
    *built = (built_variant){plan->state->variants, *variant, program, *kernel};
    plan->state->variants = built;
    return CL_SUCCESS;
}
