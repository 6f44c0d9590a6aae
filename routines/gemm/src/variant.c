#include "variant.h"

#include "block.cl.h"
#include "copy.cl.h"
#include "local.cl.h"
#include "naive.cl.h"
#include "output.cl.h"
#include "pack.cl.h"
#include "packed.cl.h"
#include "reduce.cl.h"
#include "stream.cl.h"
#include "thin.cl.h"
#include "tile.cl.h"
#include "types.cl.h"

#include <string.h>

/* The names follow NAMED in types.cl. */
#define NAMES(kernel)                                                                              \
    (const char *const[GEMM_FORMS]) {                                                              \
        "sgemm_" #kernel, "hgemm_" #kernel, "hgemm_" #kernel, "igemm_" #kernel                     \
    }
#define VARIANT(kernel, product)                                                                   \
    (mcl_variant) {                                                                                \
        .sources = {types_cl, output_cl, kernel##_cl}, .name = NAMES(kernel)[(product)->form]      \
    }

/* For an option whose absence means 0. */
static void define_if(mcl_variant *variant, const char *name, size_t value) {
    if (value)
        mcl_variant_define(variant, name, value);
}

/* This comes first in the options. */
static void define_form(mcl_variant *variant, const gemm_target *target, const gemm_product *p) {
    const bool halves = p->a.type == MCL_GEMM_F16 || p->c.type == MCL_GEMM_F16;
    if (p->form == GEMM_BYTE_QUADS && target->dot == GEMM_DOT_KHRONOS)
        strcpy(variant->options, "-cl-std=CL3.0"); /* OpenCL C 1.2 need not have the built-in */
    define_if(variant, "FORM", p->form);
    define_if(variant, "FP16", halves && target->device->fp16);
    define_if(variant, "DOT", p->form == GEMM_BYTE_QUADS ? target->dot : 0);
    define_if(variant, "SIMD",
              target->family == MCL_FAMILY_CPU || target->family == MCL_FAMILY_MIDGARD);
}

static void define_output(mcl_variant *variant, const gemm_product *product) {
    const gemm_epilogue *e = &product->epilogue;
    define_if(variant, "C_TYPE", product->c.type);
    if (!e->present)
        return;
    mcl_variant_define(variant, "FUSED", 1);
    define_if(variant, "ACTIVATION", e->activation);
    define_if(variant, "HALF_BIAS", e->bias.buffer && e->bias.type == MCL_GEMM_F16);
    define_if(variant, "BY_ROW", e->by_row);
}

/* On Midgard, only a plain float32 product fits in the registers that any work-group gets. */
static void define_small_groups(mcl_variant *variant, const gemm_target *target,
                                const gemm_product *p) {
    define_if(variant, "SMALL_GROUPS",
              target->family == MCL_FAMILY_MIDGARD &&
                  (p->form != GEMM_FLOATS || p->epilogue.present));
}

/* A number whose low bits are 0 as far as those of the start of every run are. */
static size_t starts_of(const gemm_operand *operand) {
    const size_t more =
        operand->along_k ? (operand->lines > 1 ? operand->ld : 0) : operand->ld | operand->lines;
    return operand->offset | operand->stride | more;
}

/* CPUs load vectors from anywhere, and so does Mali if they are of floats. */
static void define_alignment(mcl_variant *variant, const gemm_target *target,
                             const gemm_product *product, size_t starts) {
    const size_t bytes = starts * mcl_gemm_type_size(product->a.type);
    if (target->family == MCL_FAMILY_CPU ||
        (product->form == GEMM_FLOATS && target->family != MCL_FAMILY_DISCRETE))
        return;
    define_if(variant, "ALIGN", bytes % 16 == 0 ? 16 : bytes % 4 == 0 ? 4 : 0);
}

/* The words that the local kernel can copy at once: four if they are aligned, never cross an edge,
 * and give every work-item a share. */
static unsigned copy_width(const gemm_config *c, const gemm_product *product,
                           const gemm_operand *operand) {
    const unsigned lines =
        mcl_gemm_copied_lines(operand->is_b ? c->cols * c->group_x : c->rows * c->group_y);
    if (operand->along_k ? (starts_of(operand) | product->k) % (4 * gemm_per_word(product->form))
                         : starts_of(operand) % 4)
        return 1;
    return lines * (operand->along_k ? 8 : c->depth) >= 4 * c->group_x * c->group_y ? 4 : 1;
}

static void define_local(mcl_variant *variant, const gemm_target *target, const gemm_config *c,
                         const gemm_product *p) {
    const bool padded = mcl_gemm_parts_of(c, p).count > 1;
    mcl_variant_define(variant, "A_WIDTH", copy_width(c, p, &p->a));
    mcl_variant_define(variant, "B_WIDTH", copy_width(c, p, &p->b));
    define_if(variant, "C_ALIGNED",
              padded || (p->c.offset | p->c.ld | p->c.stride | p->b.lines) % 4 == 0);
    if (gemm_per_word(p->form) > 1)
        define_alignment(variant, target, p,
                         (p->a.along_k || p->a.ld == 1 ? starts_of(&p->a) : 0) |
                             (p->b.along_k || p->b.ld == 1 ? starts_of(&p->b) : 0) | p->k);
}

static void define_thin(mcl_variant *variant, const gemm_target *target, const gemm_config *c,
                        const gemm_product *p, const gemm_sides *sides) {
    const gemm_operand *few = &sides->few, *many = &sides->many;
    const bool across = !many->along_k && c->cols % c->vector == 0 && many->lines >= c->cols;
    const bool dense = !across && !few->along_k && gemm_per_word(p->form) == 1 &&
                       few->lines == c->rows && few->ld == c->rows;
    mcl_variant_define(variant, "B_ACROSS", across);
    mcl_variant_define(variant, "A_DENSE", dense);
    mcl_variant_define(variant, "A_ONES", few->ones);
    define_alignment(variant, target, p,
                     starts_of(many) | (few->along_k ? starts_of(few)
                                        : dense      ? few->offset | few->stride
                                                     : 0));
}

static mcl_variant kernel_of(const gemm_config *config, const gemm_product *product) {
    switch (config->kernel) {
    case MCL_GEMM_TILE:
        return VARIANT(tile, product);
    case MCL_GEMM_PACKED:
    case MCL_GEMM_IMAGE:
        return VARIANT(packed, product);
    case MCL_GEMM_LOCAL:
        return VARIANT(local, product);
    case MCL_GEMM_THIN:
        return VARIANT(thin, product);
    case MCL_GEMM_BLOCK:
        return VARIANT(block, product);
    case MCL_GEMM_STREAM:
        return VARIANT(stream, product);
    default:
        return VARIANT(naive, product);
    }
}

mcl_variant mcl_gemm_multiply_variant(const gemm_target *target, const gemm_config *c,
                                      const gemm_product *p) {
    const gemm_sides sides = mcl_gemm_sides_of(c, p);
    mcl_variant variant = kernel_of(c, p), *v = &variant;
    define_form(v, target, p);
    define_output(v, p);
    define_if(v, "A_UNSIGNED", !gemm_packs(c) && sides.few.type == MCL_GEMM_U8);
    define_if(v, "B_UNSIGNED", !gemm_packs(c) && sides.many.type == MCL_GEMM_U8);
    if (c->kernel == MCL_GEMM_NAIVE)
        return variant;

    mcl_variant_define(v, "ROWS", c->rows);
    mcl_variant_define(v, "COLS", c->cols);
    mcl_variant_define(v, "DEPTH", c->depth);
    define_if(v, "VECTOR", c->vector > 4 ? c->vector : 0);
    define_if(v, "RUN", c->vector > 4 && c->kernel != MCL_GEMM_THIN ? c->vector : 0);
    if (c->kernel < MCL_GEMM_LOCAL && c->group_x == 8 && c->group_y == 8)
        define_small_groups(v, target, p);
    if (gemm_packs(c)) {
        mcl_variant_define(v, "A_IMAGE", c->images == 2);
        mcl_variant_define(v, "B_IMAGE", c->images > 0);
        mcl_variant_define(v, "ROWS_FIRST", gemm_rows_first(target, c));
        return variant;
    }

    mcl_variant_define(v, "A_ALONG_K", sides.few.along_k);
    mcl_variant_define(v, "B_ALONG_K", sides.many.along_k);
    if (c->kernel == MCL_GEMM_TILE) {
        mcl_variant_define(v, "B_ACROSS", !p->b.along_k && p->b.lines >= 4);
        define_alignment(v, target, p, starts_of(&p->a) | starts_of(&p->b));
        return variant;
    }

    mcl_variant_define(v, "GROUP_X", c->group_x);
    mcl_variant_define(v, "GROUP_Y", c->group_y);
    if (c->kernel == MCL_GEMM_THIN || c->kernel == MCL_GEMM_STREAM)
        mcl_variant_define(v, "SWAPPED", sides.swapped);
    if (c->kernel == MCL_GEMM_STREAM)
        mcl_variant_define(v, "B_ACROSS", !sides.many.along_k && sides.many.lines >= c->cols);
    if (c->kernel == MCL_GEMM_THIN)
        define_thin(v, target, c, p, &sides);
    if (c->kernel == MCL_GEMM_LOCAL)
        define_local(v, target, c, p);
    return variant;
}

mcl_variant mcl_gemm_pack_variant(const gemm_target *target, const gemm_config *config,
                                  const gemm_product *product, const gemm_operand *operand) {
    const gemm_panels panels = mcl_gemm_panels_of(config, product, operand);
    mcl_variant variant = VARIANT(pack, product);
    define_form(&variant, target, product);
    define_if(&variant, "A_UNSIGNED", operand->type == MCL_GEMM_U8);
    mcl_variant_define(&variant, "WIDTH", panels.panel_lines);
    mcl_variant_define(&variant, "TO_IMAGE", panels.image);
    mcl_variant_define(&variant, "STEPS", gemm_pack_steps(target));
    if (product->form != GEMM_FLOATS)
        define_small_groups(&variant, target, product);
    define_alignment(&variant, target, product, starts_of(operand));
    return variant;
}

mcl_variant mcl_gemm_reduce_variant(const gemm_target *target, const gemm_product *product,
                                    size_t lanes) {
    mcl_variant variant = VARIANT(reduce, product);
    define_form(&variant, target, product);
    define_output(&variant, product);
    mcl_variant_define(&variant, "SHARERS", lanes);
    return variant;
}

mcl_variant mcl_gemm_copy_variant(const gemm_target *target, const gemm_product *product) {
    mcl_variant variant = VARIANT(copy, product);
    define_form(&variant, target, product);
    return variant;
}
