/* The C side of python_call.py. For each line that it reads, it prints the median microseconds of
 * a model's runs: first of the bare call, and then with a write and a read around it. */
#include <malicl/net.h>

#include <stdio.h>
#include <stdlib.h>

enum {
    RUNS = 21
};

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static cl_int print_median(mcl_runtime *rt, mcl_net_plan *plan, void *input, void *output) {
    const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
    double us[RUNS];
    for (int i = 0; i < RUNS; i++) {
        const double start = mcl_clock_ms();
        if (input)
            MCL_TRY_CL(clEnqueueWriteBuffer(rt->queue, info->inputs->buffer, CL_FALSE, 0,
                                            info->inputs->size, input, 0, NULL, NULL));
        MCL_TRY(mcl_net_enqueue(plan, NULL));
        if (output)
            MCL_TRY_CL(clEnqueueReadBuffer(rt->queue, info->outputs->buffer, CL_FALSE, 0,
                                           info->outputs->size, output, 0, NULL, NULL));
        MCL_TRY(mcl_net_wait(plan));
        us[i] = 1000 * (mcl_clock_ms() - start);
    }
    qsort(us, RUNS, sizeof *us, compare);
    printf("%f\n", us[RUNS / 2]);
    fflush(stdout);
    return CL_SUCCESS;
}

static cl_int serve(mcl_runtime *rt, const char *path) {
    mcl_net *net;
    mcl_net_plan *plan;
    MCL_TRY(mcl_net_load(rt, &(mcl_net_desc){.path = path}, &net));
    MCL_TRY(mcl_net_plan_create(net, NULL, &plan));
    void *input = mcl_scope_alloc(rt->scope, 1, mcl_net_plan_info_of(plan)->inputs->size);
    void *output = mcl_scope_alloc(rt->scope, 1, mcl_net_plan_info_of(plan)->outputs->size);
    if (!input || !output)
        return CL_OUT_OF_HOST_MEMORY;
    while (getchar() != EOF) {
        MCL_TRY(print_median(rt, plan, NULL, NULL));
        MCL_TRY(print_median(rt, plan, input, output));
    }
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "Usage: net_call MODEL DEVICE. python_call.py runs this.\n");
        return 2;
    }
    mcl_runtime *rt;
    const mcl_runtime_desc desc = {.device = argv[2], .no_profiling = true};
    const bool failed = mcl_runtime_create(&desc, &rt) || serve(rt, argv[1]);
    if (failed)
        fprintf(stderr, "net_call: %s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return failed;
}
