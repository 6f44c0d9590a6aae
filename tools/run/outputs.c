/* Saves a run's outputs, and compares them with saved ones. */
#include "run.h"

#include <limits.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

static npy_array array_of(const mcl_net_tensor *output) {
    npy_array array = {output->type == MCL_F16 ? NPY_F16 : NPY_F32, .axes = (size_t)output->rank};
    memcpy(array.shape, output->shape, sizeof array.shape);
    return array;
}

static cl_int path_of(const char *folder, size_t index, char path[PATH_MAX]) {
    if (snprintf(path, PATH_MAX, "%s/%zu.npy", folder, index) >= PATH_MAX)
        return MCL_FAIL(MCL_ERROR_IO, "the path %.200s... is too long", folder);
    return CL_SUCCESS;
}

cl_int run_save(mcl_runtime *rt, mcl_net_plan *plan, const char *folder) {
    const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
    MCL_TRY(mcl_folder_create(folder));
    for (size_t i = 0; i < info->output_count; i++) {
        const npy_array array = array_of(&info->outputs[i]);
        char path[PATH_MAX];
        mcl_mapping mapping;
        MCL_TRY(path_of(folder, i, path));
        MCL_TRY(mcl_net_map_output(plan, rt, i, &mapping));
        MCL_TRY(npy_write(path, &array, mapping.data));
        MCL_TRY(mcl_unmap(rt, &mapping));
    }
    return CL_SUCCESS;
}

/* An infinity or a NaN matches only its like, and does not count as the largest value. */
static double error_of(const npy_array *array, const void *values, npy_type expected_type,
                       const void *expected) {
    double largest = 0, worst = 0;
    for (size_t i = 0; i < npy_bytes(array) / npy_type_size(array->type); i++) {
        const double got = npy_value(array->type, values, i),
                     want = npy_value(expected_type, expected, i);
        if (isfinite(got) && isfinite(want)) {
            largest = fmax(largest, fabs(want));
            worst = fmax(worst, fabs(got - want));
        } else if (got != want && !(isnan(got) && isnan(want))) {
            return INFINITY;
        }
    }
    return worst == 0 ? 0 : worst / largest;
}

/* Noise can make a whole output NaN, and so can a broken driver. */
static bool has_no_number(const npy_array *array, const void *values) {
    const size_t count = npy_bytes(array) / npy_type_size(array->type);
    for (size_t i = 0; i < count; i++)
        if (isfinite(npy_value(array->type, values, i)))
            return false;
    return count > 0;
}

static cl_int compare_output(mcl_runtime *rt, mcl_net_plan *plan, size_t index, const char *path,
                             double *error) {
    const mcl_net_tensor *output = &mcl_net_plan_info_of(plan)->outputs[index];
    const npy_array array = array_of(output);
    npy_file file;
    mcl_mapping mapping;
    MCL_TRY(npy_open(rt->scope, path, NPY_F32 | NPY_F16 | NPY_F64, 0, NPY_MAX_AXES, &file));
    const run_text got = run_spell(array.shape, array.axes),
                   want = run_spell(file.array.shape, file.array.axes);
    if (strcmp(got.text, want.text) != 0)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the output \"%s\" is %s, but %s is %s",
                        run_plain(output->name).text, got.text, path, want.text);
    void *expected = mcl_scope_alloc(rt->scope, npy_bytes(&file.array), 1);
    MCL_TRY(expected ? npy_read_row_major(&file, expected) : CL_OUT_OF_HOST_MEMORY);
    MCL_TRY(mcl_net_map_output(plan, rt, index, &mapping));
    *error = error_of(&array, mapping.data, file.array.type, expected);
    if (*error == 0 && has_no_number(&array, mapping.data))
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                        "the output \"%s\" and %s hold no finite number, so their match proves "
                        "nothing: give --input that the model can take",
                        run_plain(output->name).text, path);
    mcl_scope_release(rt->scope, expected);
    return mcl_unmap(rt, &mapping);
}

cl_int run_compare(mcl_runtime *rt, mcl_net_plan *plan, const char *folder, double tolerance,
                   double *error) {
    const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
    char path[PATH_MAX];
    *error = 0;
    MCL_TRY(path_of(folder, info->output_count, path));
    if (access(path, F_OK) == 0)
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the model has no output for %s", path);
    for (size_t i = 0; i < info->output_count; i++) {
        double own;
        MCL_TRY(path_of(folder, i, path));
        MCL_TRY(compare_output(rt, plan, i, path, &own));
        *error = fmax(*error, own);
        if (own > tolerance)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                            "the output \"%s\" differs from %s by %.3g of its largest value, "
                            "past the tolerance of %g",
                            run_plain(info->outputs[i].name).text, path, own, tolerance);
    }
    return CL_SUCCESS;
}

run_text run_spell(const size_t *shape, size_t rank) {
    run_text out = {"a scalar"};
    for (size_t i = 0, used = 0; i < rank; i++)
        used += (size_t)snprintf(out.text + used, sizeof out.text - used, "%s%zu", i ? "x" : "",
                                 shape[i]);
    return out;
}

run_text run_plain(const char *name) {
    run_text out = {""};
    for (size_t i = 0; name[i] && i + 1 < sizeof out.text; i++)
        out.text[i] = (char)((unsigned char)name[i] < ' ' ? '?' : name[i]);
    return out;
}
