/* A program to capture: subject SCENARIO [ARGUMENT]. It prints the words of its main buffer, which
 * start as 0, 1, 2..., so that a test can see that capturing changed nothing. */
#include "subject.h"

#include "subject.cl.h"

#include <stdlib.h>
#include <string.h>

cl_int subject_kernel(subject *s, const char *name, cl_kernel *kernel) {
    if (!s->program)
        MCL_TRY(mcl_program_create(
            s->rt, &(mcl_program_desc){.source = subject_cl, .options = "-DREAL=float"},
            &s->program));
    return mcl_kernel_create(s->rt, &(mcl_kernel_desc){.name = name, .program = s->program},
                             kernel);
}

cl_int subject_buffer(subject *s, size_t words, cl_mem *buffer) {
    cl_uint *values = mcl_scope_alloc(s->rt->scope, words, sizeof *values);
    if (!values)
        return CL_OUT_OF_HOST_MEMORY;
    for (cl_uint i = 0; i < words; i++)
        values[i] = i;
    const mcl_buffer_desc desc = {.size = words * sizeof *values, .data = values};
    return mcl_buffer_create(s->rt, &desc, buffer);
}

cl_int subject_step(subject *s, cl_uint amount, cl_event wait, cl_event *event) {
    const size_t global = WORDS;
    if (!s->step_up)
        MCL_TRY(subject_kernel(s, "step_up", &s->step_up));
    MCL_TRY(mcl_kernel_set_args(s->step_up, MCL_ARGS(mcl_arg_mem(s->data), mcl_arg_uint(amount))));
    MCL_TRY_CL(clEnqueueNDRangeKernel(s->queue, s->step_up, 1, NULL, &global, NULL, wait ? 1 : 0,
                                      wait ? &wait : NULL, event));
    return event ? mcl_scope_own_event(s->rt->scope, *event) : CL_SUCCESS;
}

static cl_int run(subject *s, const char *name) {
    const scenario *const tables[] = {argument_scenarios, order_scenarios};
    const scenario *found = NULL;
    for (size_t i = 0; i < MCL_COUNT(tables); i++)
        for (const scenario *row = tables[i]; row->name; row++)
            found = strcmp(row->name, name) == 0 ? row : found;
    if (!found)
        return MCL_FAIL(CL_INVALID_VALUE, "no scenario \"%s\"", name);

    cl_uint words[WORDS];
    MCL_TRY(mcl_runtime_create(NULL, &s->rt));
    s->queue = s->rt->queue;
    MCL_TRY(subject_buffer(s, WORDS, &s->data));
    MCL_TRY(found->run(s));
    MCL_TRY_CL(clFinish(s->queue));
    MCL_TRY_CL(
        clEnqueueReadBuffer(s->rt->queue, s->data, CL_TRUE, 0, sizeof words, words, 0, 0, 0));
    for (size_t i = 0; i < WORDS; i++)
        printf("%u ", words[i]);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    subject s = {.argument = argc > 2 ? argv[2] : ""};
    const cl_int status = run(&s, argc > 1 ? argv[1] : "");
    mcl_runtime_destroy(s.rt);
    if (status != CL_SUCCESS)
        fprintf(stderr, "subject: %s\n", mcl_error_message());
    return status == CL_SUCCESS ? EXIT_SUCCESS : 3;
}
