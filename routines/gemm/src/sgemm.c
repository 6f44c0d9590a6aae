/* malicl::sgemm: the float32 face of malicl::gemm. Its opaque types are those of malicl::gemm. */
#include <malicl/gemm_tune.h>
#include <malicl/gemm_verify.h>
#include <malicl/sgemm_tune.h>
#include <malicl/sgemm_verify.h>
#include <string.h>

_Static_assert((int)MCL_SGEMM_STREAM == (int)MCL_GEMM_STREAM, "the kernels have the same numbers");

static mcl_gemm_matrix matrix_of(const mcl_sgemm_matrix *matrix) {
    return (mcl_gemm_matrix){.buffer = matrix->buffer, .offset = matrix->offset, .ld = matrix->ld};
}

static mcl_gemm_args args_of(const mcl_sgemm_args *args) {
    return (mcl_gemm_args){.m = args->m,
                           .n = args->n,
                           .k = args->k,
                           .column_major = args->column_major,
                           .trans_a = args->trans_a,
                           .trans_b = args->trans_b,
                           .alpha = args->alpha,
                           .beta = args->beta,
                           .a = matrix_of(&args->a),
                           .b = matrix_of(&args->b),
                           .c = matrix_of(&args->c),
                           .packed_b = (const mcl_gemm_packed *)args->packed_b,
                           .wait_list = args->wait_list,
                           .wait_count = args->wait_count,
                           .event = args->event,
                           .kernel_ms = args->kernel_ms};
}

const char *mcl_sgemm_kernel_name(mcl_sgemm_kernel kernel) {
    return mcl_gemm_kernel_name((mcl_gemm_kernel)kernel);
}

cl_int mcl_sgemm_plan_create(mcl_runtime *rt, const mcl_sgemm_desc *desc, mcl_sgemm_plan **plan) {
    const mcl_sgemm_desc given = desc ? *desc : (mcl_sgemm_desc){0};
    const mcl_gemm_desc general = {.kernel = (mcl_gemm_kernel)given.kernel,
                                   .tuning_path = given.tuning_path,
                                   .no_tuning = given.no_tuning};
    mcl_gemm_plan *made;
    const cl_int status = mcl_gemm_plan_create(rt, &general, &made);
    *plan = (mcl_sgemm_plan *)made;
    return status;
}

void mcl_sgemm_plan_destroy(mcl_sgemm_plan *plan) {
    mcl_gemm_plan_destroy((mcl_gemm_plan *)plan);
}

const char *mcl_sgemm_plan_warning(const mcl_sgemm_plan *plan) {
    return mcl_gemm_plan_warning((const mcl_gemm_plan *)plan);
}

cl_int mcl_sgemm_enqueue(mcl_sgemm_plan *plan, const mcl_sgemm_args *args) {
    const mcl_gemm_args general = args_of(args);
    return mcl_gemm_enqueue((mcl_gemm_plan *)plan, &general);
}

cl_int mcl_sgemm_packed_create(mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                               mcl_sgemm_packed **packed) {
    const mcl_gemm_args general = args_of(args);
    mcl_gemm_packed *made;
    const cl_int status = mcl_gemm_packed_create((mcl_gemm_plan *)plan, &general, &made);
    *packed = (mcl_sgemm_packed *)made;
    return status;
}

void mcl_sgemm_packed_destroy(mcl_sgemm_packed *packed) {
    mcl_gemm_packed_destroy((mcl_gemm_packed *)packed);
}

cl_int mcl_sgemm_choose(const mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                        mcl_sgemm_choice *choice) {
    const mcl_gemm_args general = args_of(args);
    mcl_gemm_choice chosen;
    const cl_int status = mcl_gemm_choose((const mcl_gemm_plan *)plan, &general, &chosen);
    *choice = (mcl_sgemm_choice){.kernel = (mcl_sgemm_kernel)chosen.kernel,
                                 .tuned = chosen.tuned,
                                 .scratch_size = chosen.scratch_size};
    memcpy(choice->parameters, chosen.parameters, sizeof choice->parameters);
    return status;
}

cl_int mcl_sgemm_tune(mcl_runtime *rt, const mcl_sgemm_tune_desc *desc,
                      mcl_sgemm_tune_report *report) {
    const mcl_sgemm_tune_desc given = desc ? *desc : (mcl_sgemm_tune_desc){0};
    const mcl_gemm_tune_desc general = {.m = given.m,
                                        .n = given.n,
                                        .k = given.k,
                                        .column_major = given.column_major,
                                        .trans_a = given.trans_a,
                                        .trans_b = given.trans_b,
                                        .seconds = given.seconds,
                                        .tuning_path = given.tuning_path,
                                        .progress = given.progress,
                                        .progress_user = given.progress_user};
    mcl_gemm_tune_report found;
    MCL_TRY(mcl_gemm_tune(rt, &general, &found));
    if (report) {
        *report = (mcl_sgemm_tune_report){.gflops = found.gflops,
                                          .default_gflops = found.default_gflops,
                                          .tried = found.tried,
                                          .rejected = found.rejected,
                                          .set_aside = found.set_aside};
        memcpy(report->parameters, found.parameters, sizeof report->parameters);
    }
    return CL_SUCCESS;
}

const char *mcl_sgemm_tuning_path(const mcl_device_info *device, char *path, size_t size) {
    return mcl_gemm_tuning_path(device, path, size);
}

cl_int mcl_sgemm_reference_create(mcl_runtime *rt, const mcl_sgemm_args *args,
                                  mcl_sgemm_reference **reference) {
    const mcl_gemm_args general = args_of(args);
    mcl_gemm_reference *made;
    const cl_int status = mcl_gemm_reference_create(rt, &general, &made);
    *reference = (mcl_sgemm_reference *)made;
    return status;
}

cl_int mcl_sgemm_reference_check(const mcl_sgemm_reference *reference, double *worst) {
    return mcl_gemm_reference_check((const mcl_gemm_reference *)reference, worst);
}

void mcl_sgemm_reference_destroy(mcl_sgemm_reference *reference) {
    mcl_gemm_reference_destroy((mcl_gemm_reference *)reference);
}
