/* From a config to a compiled kernel. */
#include "plan.h"

#include <string.h>

#include "copy.cl.h"
#include "local.cl.h"
#include "naive.cl.h"
#include "pack.cl.h"
#include "packed.cl.h"
#include "reduce.cl.h"
#include "store.cl.h"
#include "tile.cl.h"

#define RECIPE(kernel)                                                                             \
    (sgemm_recipe) {                                                                               \
        .file = #kernel ".cl", .source = kernel##_cl, .name = "sgemm_" #kernel                     \
    }

struct sgemm_build {
    sgemm_build *next;
    sgemm_recipe recipe;
    cl_kernel kernel;
};

/* Floats that the local kernel can copy at once: four if they are aligned, never cross an edge,
 * and give every work-item a share.  */
static unsigned copy_width(const sgemm_config *c, const sgemm_operand *operand, unsigned lines,
                           size_t k) {
    const size_t run = operand->along_k ? k : operand->lines;
    if ((operand->offset | operand->ld | run) % 4 != 0)
        return 1;
    return lines * (operand->along_k ? 8 : c->depth) >= 4 * c->group_x * c->group_y ? 4 : 1;
}

static sgemm_recipe local_recipe(const sgemm_config *c, const sgemm_product *p) {
    sgemm_recipe recipe = RECIPE(local);
    const bool c_aligned =
        mcl_sgemm_parts_of(c, p).count > 1 || (p->c_offset | p->ldc | p->b.lines) % 4 == 0;
    snprintf(recipe.options, sizeof recipe.options,
             "-DROWS=%u -DCOLS=%u -DGROUP_X=%u -DGROUP_Y=%u -DDEPTH=%u "
             "-DA_ALONG_K=%d -DB_ALONG_K=%d -DA_WIDTH=%u -DB_WIDTH=%u -DC_ALIGNED=%d",
             c->rows, c->cols, c->group_x, c->group_y, c->depth, p->a.along_k, p->b.along_k,
             copy_width(c, &p->a, c->rows * c->group_y, p->k),
             copy_width(c, &p->b, c->cols * c->group_x, p->k), c_aligned);
    return recipe;
}

static sgemm_recipe multiply_recipe(const sgemm_config *c, const sgemm_target *target,
                                    const sgemm_product *p) {
    sgemm_recipe recipe = RECIPE(naive);
    if (c->kernel == MCL_SGEMM_TILE) {
        recipe = RECIPE(tile);
        snprintf(recipe.options, sizeof recipe.options,
                 "-DROWS=%u -DCOLS=%u -DDEPTH=%u -DA_ALONG_K=%d -DB_ALONG_K=%d -DB_ACROSS=%d",
                 c->rows, c->cols, c->depth, p->a.along_k, p->b.along_k,
                 !p->b.along_k && p->b.lines >= 4);
    } else if (c->kernel == MCL_SGEMM_PACKED || c->kernel == MCL_SGEMM_IMAGE) {
        recipe = RECIPE(packed);
        snprintf(
            recipe.options, sizeof recipe.options,
            "-DROWS=%u -DCOLS=%u -DVECTOR=%u -DDEPTH=%u -DA_IMAGE=%d -DB_IMAGE=%d -DROWS_FIRST=%d",
            c->rows, c->cols, c->images ? 4 : c->vector, c->depth, c->images == 2, c->images > 0,
            mcl_sgemm_rows_first(target, c));
    } else if (c->kernel == MCL_SGEMM_LOCAL) {
        recipe = local_recipe(c, p);
    }
    return recipe;
}

sgemm_recipe mcl_sgemm_recipe_for(sgemm_step step, const sgemm_config *config,
                                  const sgemm_target *target, const sgemm_product *product) {
    if (step == SGEMM_STEP_MULTIPLY)
        return multiply_recipe(config, target, product);
    if (step == SGEMM_STEP_REDUCE)
        return RECIPE(reduce);
    if (step == SGEMM_STEP_COPY)
        return RECIPE(copy);
    const sgemm_panels panels =
        mcl_sgemm_panels_of(config, product, step == SGEMM_STEP_PACK_A ? &product->a : &product->b);
    sgemm_recipe recipe = RECIPE(pack);
    snprintf(recipe.options, sizeof recipe.options, "-DWIDTH=%zu -DTO_IMAGE=%d -DRUN=%zu",
             panels.panel_lines, panels.image, mcl_sgemm_pack_run(target));
    return recipe;
}

static cl_int compile(mcl_sgemm_plan *plan, const sgemm_recipe *recipe, cl_kernel *kernel) {
    mcl_runtime *rt = plan->rt;
    const size_t size = sizeof store_cl + strlen(recipe->source);
    char *source = mcl_scope_alloc(rt->scope, size, 1);
    if (!source)
        return CL_OUT_OF_HOST_MEMORY;
    snprintf(source, size, "%s%s", store_cl, recipe->source);

    cl_program program;
    const mcl_program_desc desc = {.source = source, .options = recipe->options};
    const cl_int status = mcl_program_create(rt, &desc, &program);
    mcl_scope_release(rt->scope, source);
    MCL_TRY(status);
    return mcl_kernel_create(rt, &(mcl_kernel_desc){.program = program, .name = recipe->name},
                             kernel);
}

cl_int mcl_sgemm_kernel_for(mcl_sgemm_plan *plan, sgemm_step step, const sgemm_config *config,
                            const sgemm_product *product, cl_kernel *kernel) {
    const sgemm_recipe recipe = mcl_sgemm_recipe_for(step, config, &plan->target, product);
    for (const sgemm_build *build = plan->builds; build; build = build->next) {
        if (build->recipe.source == recipe.source &&
            strcmp(build->recipe.options, recipe.options) == 0) {
            *kernel = build->kernel;
            return CL_SUCCESS;
        }
    }
    MCL_TRY(compile(plan, &recipe, kernel));
    sgemm_build *build = mcl_scope_alloc(plan->rt->scope, 1, sizeof *build);
    if (!build)
        return CL_OUT_OF_HOST_MEMORY;
    *build = (sgemm_build){.next = plan->builds, .recipe = recipe, .kernel = *kernel};
    plan->builds = build;
    return CL_SUCCESS;
}
