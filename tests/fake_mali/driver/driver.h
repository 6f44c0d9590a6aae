/* What the driver's files share. The driver owns every handle and all memory; the back end, PoCL,
 * compiles and runs kernels on that memory and orders the commands. */
#ifndef FAKE_DRIVER_H
#define FAKE_DRIVER_H

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include "fake_mali.h"

#include <CL/cl_icd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* profiles.c */

typedef struct profile {
    const char *key, *platform, *name, *device_version, *driver_version, *extensions;
    cl_uint version, compute_units;
    size_t max_group, kernel_group, group_multiple; /* as advertised */
    size_t fitting_group; /* what a kernel's registers allow, if that is less */
    cl_uint pitch_alignment;
    bool mesa;
} profile;

const profile *current_profile(void);
const char *current_extensions(void);
bool has_extension(const char *name);
cl_uint import_version(void);
bool starts_with_fault(const char *fault);

/* state.c */

extern fake_mali_state fake_mali_driver_state;
#define STATE fake_mali_driver_state
#define COUNT(counter, amount) ((void)__atomic_fetch_add(&STATE.counter, amount, __ATOMIC_RELAXED))
#define DISCOUNT(counter) ((void)__atomic_fetch_sub(&STATE.counter, 1, __ATOMIC_RELAXED))

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cl_int try_status = (call);                                                          \
        if (try_status != CL_SUCCESS)                                                              \
            return try_status;                                                                     \
    } while (0)
#define REQUIRE(condition, status) TRY((condition) ? CL_SUCCESS : (status))

/* Counts a call, and fails it if it is the chosen one or is newer than the profile. */
cl_int enter(const char *function, cl_uint since);
#define ENTER() TRY(enter(__func__, 0))
#define ENTER_SINCE(major, minor) TRY(enter(__func__, MCL_VERSION(major, minor, 0)))

/* The body of a call that returns a handle. `make` is a call that stores it in `made`. */
#define CREATE_SINCE(major, minor, error, make)                                                    \
    void *made = NULL;                                                                             \
    cl_int made_status = enter(__func__, MCL_VERSION(major, minor, 0));                            \
    if (made_status == CL_SUCCESS)                                                                 \
        made_status = (make);                                                                      \
    if (error)                                                                                     \
        *(error) = made_status;                                                                    \
    return made_status == CL_SUCCESS ? made : NULL
#define CREATE(error, make) CREATE_SINCE(1, 0, error, make)

void misuse(const char *what);
/* For a rule of the specification that Mesa 25.0 does not enforce: there, a breach is a misuse. */
cl_int check_unless_mesa(bool condition, cl_int status);
void count_copy(size_t bytes);
void lock(void);
void unlock(void);
void *allocate(size_t size); /* zeroed; never NULL */

/* Answers a clGet*Info call, whose last parameters are named as these macros expect. */
cl_int reply(const void *data, size_t data_size, size_t size, void *value, size_t *size_ret);
#define REPLY_BYTES(data, data_size) return reply(data, data_size, size, value, size_ret)
#define REPLY(type, ...) REPLY_BYTES(&(type){__VA_ARGS__}, sizeof(type))
#define REPLY_TEXT(text) REPLY_BYTES(text, strlen(text) + 1)

/* block.c: memory that lives until its last user, which may be a pending command, lets go. */

typedef struct block {
    atomic_int users;
    unsigned char *data;
    size_t size;
    enum {
        BLOCK_HEAP,
        BLOCK_MAPPED,
        BLOCK_BORROWED
    } source;
} block;

block *block_create(size_t size); /* poisoned; NULL if there is no memory */
block *block_wrap(void *data, size_t size, bool mapped);
block *block_hold(block *memory);
void block_drop(block *memory);

/* object.c */

typedef enum kind {
    KIND_FREE,
    KIND_CONTEXT,
    KIND_QUEUE,
    KIND_MEM,
    KIND_SAMPLER,
    KIND_PROGRAM,
    KIND_KERNEL,
    KIND_EVENT
} kind;

typedef struct object {
    const cl_icd_dispatch *dispatch;
    kind kind;
    cl_uint references; /* the application's */
    cl_uint holds;      /* those of other objects */
    struct object *parent;
    void *real; /* the back end's handle, if there is a back end */
    void (*destroy)(void *self);
} object;

typedef void(CL_CALLBACK *printf_callback)(const char *, size_t, size_t, void *);
struct _cl_context {
    object base;
    cl_context_properties properties[8];
    size_t property_count;
    printf_callback print;
    void *user;
};

struct _cl_command_queue {
    object base;
    cl_command_queue_properties properties;
};

struct _cl_mem {
    object base;
    cl_mem_object_type type;
    cl_mem_flags flags;
    block *memory;
    unsigned char *data;
    size_t size, offset;
    void *host_ptr;
    cl_image_format format;
    size_t width, height, pixel_size, pitch;
    bool imported;
    struct map *maps;
    block *last_unmapped;
    struct destructor *destructors;
};

struct _cl_sampler {
    object base;
};

struct _cl_program {
    object base;
    bool from_binary, prints;
    bool compiled; /* Arm's driver finishes compiling when a kernel is first created */
};

#define MAX_KERNEL_ARGS 128
struct _cl_kernel {
    object base;
    cl_mem *mems; /* by argument index; not retained, as the specification says */
    cl_uint batch_size;
    cl_int batch_modifier;
};

struct _cl_event {
    object base;
    cl_command_type type;
};

void *object_create(kind type, void *parent, void *real, void (*destroy)(void *self));
bool is_a(const void *handle, kind type);
bool is_handle(const void *pointer); /* alive or not */
cl_int check(const void *handle, kind type);
void hold(void *handle);
void drop(void *handle);
cl_context context_of(void *handle);
cl_uint reference_count(const void *handle);

/* Whether `test` holds for any live memory object. */
bool any_mem(bool (*test)(cl_mem mem, const void *user), const void *user);

/* dispatch.c, platform.c and backend.c */

extern const cl_icd_dispatch dispatch_table;
struct _cl_platform_id {
    const cl_icd_dispatch *dispatch;
};
struct _cl_device_id {
    const cl_icd_dispatch *dispatch;
};
extern struct _cl_platform_id the_platform;
extern struct _cl_device_id the_device;

typedef struct back_end {
    const cl_icd_dispatch *cl; /* NULL if there is none */
    cl_device_id device;
    cl_context context;
} back_end;
extern back_end backend;
void backend_load(void);

/* command.c */

#define MAX_WAIT_LIST 256
typedef struct command {
    cl_command_queue queue;
    cl_command_type type;
    bool blocking;
    cl_uint wait_count;
    const cl_event *wait_list;
    cl_event *event;

    /* For the back end, from command_begin. */
    cl_event real_waits[MAX_WAIT_LIST], real_event;
} command;

/* For an enqueue call whose parameters have these names. */
#define COMMAND(command_type, blocks)                                                              \
    (&(command){queue, command_type, blocks, num_events, wait_list, event, {NULL}, NULL})
#define REAL_EVENTS(c) (c)->wait_count, (c)->wait_count ? (c)->real_waits : NULL, &(c)->real_event

cl_int command_begin(command *c);
cl_int command_end(command *c, cl_int status);

/* One side of a transfer. `memory` is NULL for the application's own. */
typedef struct place {
    block *memory;
    unsigned char *data;
    size_t row_pitch, slice_pitch;
} place;

typedef struct transfer {
    place to, from;
    size_t region[3]; /* bytes, rows, slices */
    bool poison_source;
} transfer;

void transfer_run(const transfer *work);
cl_int command_transfer(command *c, const transfer *work); /* after command_begin */

/* memory.c, image.c and map.c */

/* Completes `shape` with a back-end object over its memory, and takes over its hold on that. */
cl_int mem_create(void *parent, struct _cl_mem shape, void **made);
cl_int mem_check_flags(cl_mem_flags *flags, const void *host_ptr);
cl_int mem_inherit_flags(cl_mem parent, cl_mem_flags *flags);
cl_int mem_check_command(const command *c, cl_mem mem, cl_mem_object_type type);
cl_int image_locate(cl_mem image, const size_t origin[3], const size_t region[3], place *where);
void mem_forget_maps(cl_mem mem);
cl_uint mem_map_count(cl_mem mem, cl_map_flags flags); /* open maps with any of `flags` */

#define ACCESS_FLAGS ((cl_mem_flags)(CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY))
#define HOST_FLAGS                                                                                 \
    ((cl_mem_flags)(CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY))
#define POINTER_FLAGS                                                                              \
    ((cl_mem_flags)(CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR))
#define MAX_ALLOCATION ((size_t)1 << 30)
#define ARM_OR_MESA(arm, on_mesa) (current_profile()->mesa ? (on_mesa) : (arm))
#define MAX_IMAGE_SIDE ((size_t)ARM_OR_MESA(16384, 32768))
#define BASE_ALIGNMENT ((size_t)ARM_OR_MESA(128, 512))
#define REQUIRED_PITCH_ALIGNMENT ((size_t)64) /* bytes, with cl_ext_image_requirements_info */
#define LOCAL_MEMORY ((cl_ulong)32768)

#endif
