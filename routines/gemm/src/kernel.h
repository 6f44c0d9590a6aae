/* What a kernel is to the host: one descriptor, and the rows that say where it is the default.
 *
 * mali_kernels.c and mali_rows.c hold all that a Mali gets, and other/ serves discrete GPUs and
 * CPUs. A new kernel is a .cl file, a descriptor, its rows, and a name in config.c. */
#ifndef MALICL_GEMM_KERNEL_H
#define MALICL_GEMM_KERNEL_H

#include "product.h"

#include <malicl/core.h>

enum {
    GEMM_MAX_SPLITS = 65536,
    GEMM_MAX_AUTO_SPLITS = 256,
    GEMM_SHARED_PARTS = 32, /* from so many parts on, work-items may share in adding them up */
    GEMM_WORD_SIZE = 4,
    GEMM_CONFIG_TEXT = 128 /* bytes that hold any config as text */
};

/* A kernel with its parameters. One that the kernel does not use is 0. */
typedef struct gemm_config {
    mcl_gemm_kernel kernel;
    unsigned rows, cols; /* of the register tile */
    /* Work-items across and down C, where 0 leaves them to mcl_launch. For `thin`, group_y counts
     * the work-items that share a sum. For `block` and `stream`, both count a block's tiles. */
    unsigned group_x, group_y;
    unsigned depth;  /* words of k in one turn of the main loop */
    unsigned vector; /* words in one multiply-add */
    unsigned images; /* image: 1 for B alone, 2 for A as well */
    unsigned splits; /* parts of k; 0 works it out from the shape */
} gemm_config;

/* One way to compute one product on one device. */
typedef struct gemm_job {
    const mcl_target *target;
    const gemm_product *product;
    gemm_config config;
} gemm_job;

/* What one work-group takes on. */
typedef struct gemm_group {
    size_t rows, cols; /* of results */
    size_t items;
    size_t part_step;  /* words of k that a part is a multiple of */
    size_t local_size; /* bytes of local memory */
} gemm_group;

/* A .cl file, and its kernel's name in each form, which follows NAMED in types.cl. */
typedef struct gemm_source {
    const char *text, *names[GEMM_FORMS];
} gemm_source;

/* clang-format off */
#define GEMM_SOURCE(file) \
    {file##_cl, {"sgemm_" #file, "hgemm_" #file, "hgemm_" #file, "igemm_" #file}}
/* clang-format on */

typedef struct gemm_kernel {
    gemm_source source;
    bool packs;     /* it reads panels, which pack.cl makes first */
    bool few_first; /* its A is whichever operand has fewer lines */
    /* It requires the size of its work-groups, and runs the parts of k side by side, to fill the
     * device. Otherwise they run one after another, to keep panels small and work-groups short. */
    bool side_by_side;

    bool (*valid)(const gemm_config *config);
    gemm_group (*group)(const gemm_job *job);

    /* The rest are optional. */
    void (*define)(const gemm_job *job, mcl_variant *variant); /* its own build options */
    void (*fit)(gemm_job *job);                /* shrinks the config to the device's limits */
    void (*split)(gemm_job *job);              /* raises `splits`, where that was left open */
    double (*time)(const gemm_job *job);       /* a model, for rows that are rated */
    gemm_window (*body)(const gemm_job *job);  /* C less any fringe that is better done apart */
    gemm_window (*block)(const gemm_job *job); /* a work-group's share, if the kernel is told it */
} gemm_kernel;

extern const gemm_kernel mcl_gemm_naive, mcl_gemm_tile, mcl_gemm_panel, mcl_gemm_image,
    mcl_gemm_thin, mcl_gemm_local, mcl_gemm_block, mcl_gemm_stream;

const gemm_kernel *mcl_gemm_kernel_of(const gemm_config *config);

/* "packed rows=4 cols=8 ...", and back. Parsing fails on anything but a valid config. */
void mcl_gemm_config_format(const gemm_config *config, char text[GEMM_CONFIG_TEXT]);
bool mcl_gemm_config_parse(const char *text, gemm_config *config);

/* For `valid`. */
static inline bool gemm_power_of_two(unsigned value, unsigned low, unsigned high) {
    return value >= low && value <= high && (value & (value - 1)) == 0;
}

static inline bool gemm_has_whole_vectors(const gemm_config *c) {
    return gemm_power_of_two(c->vector, 4, 16) && c->cols % c->vector == 0;
}

static inline bool gemm_fits_a_gpu(const gemm_config *c) {
    const unsigned items = c->group_x * c->group_y;
    return items <= 1024 && items * c->rows * c->cols <= 32768;
}

/* The products that a row suits. A member that is 0 asks for nothing. */
typedef struct gemm_condition {
    unsigned m, n, k;   /* at least */
    unsigned few;       /* the lesser of m and n is at most this */
    unsigned many;      /* the greater is at least this */
    unsigned deepest;   /* k is at most this */
    unsigned millions;  /* of multiply-adds, at most */
    unsigned forms;     /* a bit for each gemm_form */
    unsigned lanes;     /* the device's own vectors hold at least this many floats */
    bool along, across; /* in the kernel's B, a line is contiguous, or neighbouring lines are */
    bool plain;         /* there is no bias, activation or quantisation */
    bool emulated;      /* the device lacks a dot product for bytes, or fp16 for halves */
    bool compact;       /* the few lines can be read without gaps; the tile gets a row for each */
    bool few_along;     /* each of the few lines is contiguous */
    bool rated;         /* later rows that are rated too compete with it, in their kernel's model */
} gemm_condition;

typedef struct gemm_row {
    gemm_config config;
    gemm_condition when;
} gemm_row;

/* clang-format off */
#define ALWAYS     .m = 0
#define RATED      .rated = true
#define ALONG      .along = true
#define ACROSS     .across = true
#define FLOATS     (1U << GEMM_FLOATS)
#define HALVES     (1U << GEMM_HALVES)
#define HALF_PAIRS (1U << GEMM_HALF_PAIRS)
#define BYTES      (1U << GEMM_BYTE_QUADS)

#define TILE(r, c, x, y, d)      {MCL_GEMM_TILE,   r, c, x, y, .depth = (d)}
#define PACKED(r, c, x, y, d, v) {MCL_GEMM_PACKED, r, c, x, y, .depth = (d), .vector = (v)}
#define IMAGE(r, c, x, y, d, i)  {MCL_GEMM_IMAGE,  r, c, x, y, .depth = (d), .images = (i)}
#define THIN(r, c, x, y, d, v)   {MCL_GEMM_THIN,   r, c, x, y, .depth = (d), .vector = (v)}
#define LOCAL(r, c, x, y, d)     {MCL_GEMM_LOCAL,  r, c, x, y, .depth = (d)}
#define BLOCK(r, c, x, y, d, v)  {MCL_GEMM_BLOCK,  r, c, x, y, .depth = (d), .vector = (v)}
#define STREAM(r, c, x, d, v)    {MCL_GEMM_STREAM, r, c, x, 1, .depth = (d), .vector = (v)}
/* clang-format on */

/* All that differs from one family of devices to the next. */
typedef struct gemm_family {
    const gemm_row *rows; /* the first that suits a product and can run it is its default */
    size_t row_count;
    bool simd;              /* a work-item runs on a vector unit */
    bool small_groups;      /* a kernel gets more registers if it requires groups of 8 by 8 */
    unsigned aligned_forms; /* those whose accesses are faster if the kernel knows them aligned */
    unsigned sharers;       /* work-items that may share in adding up many parts of k */
    void (*split_thin)(gemm_job *job); /* that kernel's `split` */
} gemm_family;

void mcl_gemm_split_thin_on_gpu(gemm_job *job);

extern const gemm_family mcl_gemm_midgard, mcl_gemm_later_mali, mcl_gemm_discrete, mcl_gemm_cpu;

const gemm_family *mcl_gemm_family_of(const mcl_target *target);

#endif
