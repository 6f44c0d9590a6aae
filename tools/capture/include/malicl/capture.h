/* Captures: one kernel launch with its program and its data, in one file. See docs/tools.md. */
#ifndef MALICL_CAPTURE_H
#define MALICL_CAPTURE_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

#define MCL_CAPTURE_VERSION 1                            /* that is written, and the newest read */
#define MCL_CAPTURE_MAX_PROGRAM_SIZE ((size_t)255 << 20) /* bytes of source, options and binary */
#define MCL_CAPTURE_MAX_ARGS 4096                        /* of one launch */

/* The options of mcl_capture_save. */
typedef struct mcl_capture_save_desc {
    const char *source; /* the program's, which it has lost if it came from the program cache */
} mcl_capture_save_desc;

/* Waits for the launch's queue and wait list, runs it once, and saves it with its memory before and
 * after. A launch that fails is saved too, with its status. A pending user event in the wait list
 * is CL_INVALID_EVENT, and an argument that cannot be captured MCL_ERROR_UNSUPPORTED.
 * After a failure `path` is as it was. `desc` may be NULL. */
cl_int mcl_capture_save(const char *path, const mcl_recorded_launch *launch,
                        const mcl_capture_save_desc *desc);

/* What an argument holds. */
typedef enum mcl_capture_arg_kind {
    MCL_CAPTURE_ARG_VALUE,       /* `size` bytes at `value` */
    MCL_CAPTURE_ARG_LOCAL,       /* `size` bytes of local memory */
    MCL_CAPTURE_ARG_SAMPLER,     /* `sampler` */
    MCL_CAPTURE_ARG_NULL_BUFFER, /* a pointer argument that was NULL */
    MCL_CAPTURE_ARG_BUFFER,      /* `size` bytes from `offset` in `block` */
    MCL_CAPTURE_ARG_IMAGE        /* the same, laid out as `image` says */
} mcl_capture_arg_kind;

/* One argument of the captured launch. Its `kind` says which members apply. */
typedef struct mcl_capture_arg {
    mcl_capture_arg_kind kind;
    const char *name, *type; /* as the kernel declares them; empty if the driver would not tell */
    size_t size;
    const void *value;
    size_t block, offset;
    struct {
        cl_image_format format;
        size_t width, height, row_pitch;
    } image;
    struct {
        bool normalized_coordinates;
        cl_addressing_mode addressing_mode;
        cl_filter_mode filter_mode;
    } sampler;
} mcl_capture_arg;

/* Returns whether the argument lies in a block. */
static inline bool mcl_capture_arg_is_memory(const mcl_capture_arg *arg) {
    return arg->kind == MCL_CAPTURE_ARG_BUFFER || arg->kind == MCL_CAPTURE_ARG_IMAGE;
}

/* Memory that overlaps no other block. Arguments that share memory name one block. */
typedef struct mcl_capture_block {
    size_t size;
    cl_mem_flags access;
    bool is_image; /* an image's own pixels, in rows without padding; otherwise a buffer */
    bool changed;  /* by the captured launch, going by checksums */
} mcl_capture_block;

/* An open capture. It is allocated by the library, owns all that it points to, and is read-only for
 * callers. Several threads may read it at once. */
typedef struct mcl_capture {
    const char *kernel;
    const char *source; /* NULL if the program had none */
    const char *options;
    const unsigned char *binary; /* the driver's; NULL if the source is enough */
    size_t binary_size;
    struct {
        const char *name, *vendor, *platform_name, *device_version, *driver_version;
    } device;

    cl_uint dimensions;
    size_t offset[3], global[3], local[3]; /* `local` is zeros if the driver chose it */
    const mcl_capture_arg *args;
    size_t arg_count;
    const mcl_capture_block *blocks;
    size_t block_count;

    const char *const *limits; /* sentences: what stands in the way of replaying it anywhere */
    size_t limit_count;
    cl_int status;    /* of the captured launch. If that failed, there are no contents after it */
    double kernel_ms; /* its time on the device; 0 if its queue had no profiling */
    struct mcl_capture_file *file; /* private */
} mcl_capture;

/* Opens a capture, and checks all of it. `scope` owns it, or the caller if that is NULL. The
 * blocks' contents stay in the file, which is kept open. A cut, damaged or newer file is
 * MCL_ERROR_BAD_DATA. */
cl_int mcl_capture_open(mcl_scope *scope, const char *path, mcl_capture **capture);

/* Releases a capture before its scope does. Accepts NULL. */
void mcl_capture_close(mcl_capture *capture);

/* The two moments at which a block's contents are saved. */
typedef enum mcl_capture_stage {
    MCL_CAPTURE_BEFORE,
    MCL_CAPTURE_AFTER
} mcl_capture_stage;

/* Copies `size` bytes from `offset` in a block, as they were before or after the launch. */
cl_int mcl_capture_read(const mcl_capture *capture, size_t block, mcl_capture_stage stage,
                        size_t offset, size_t size, void *data);

MCL_END_DECLS

#endif
