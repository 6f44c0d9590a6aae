#include "layer_parts.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

typedef enum arg_state {
    ARG_UNSET,
    ARG_SET,
    ARG_SVM
} arg_state;

typedef struct tracked {
    cl_kernel kernel; /* first, as the key */
    mcl_scope *scope; /* owns this, and what it points to */
    cl_uint count;
    mcl_arg *args;
    arg_state *states;
    bool reaches_svm;
} tracked;

/* A handle that the program was given, which is all there is to go by in a binary without types. */
typedef struct known_handle {
    void *handle; /* first, as the key */
    mcl_arg_kind kind;
} known_handle;

static const char *wanted_name;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Search trees. Reference counts cannot be trusted to tell when an object is gone, so an entry
 * stays until the driver uses its address again. */
static void *kernels, *handles;

static int order_keys(const void *a, const void *b) {
    const uintptr_t first = (uintptr_t) * (void *const *)a, second = (uintptr_t) * (void *const *)b;
    return (first > second) - (first < second);
}

static void *find(void *const *tree, void *key) {
    pthread_mutex_lock(&lock);
    void **node = tfind(&key, tree, order_keys);
    void *entry = node ? *node : NULL;
    pthread_mutex_unlock(&lock);
    return entry;
}

/* Puts `entry`, which may be NULL, in the place of what `key` had. Returns that. */
static void *replace(void **tree, void *key, void *entry) {
    pthread_mutex_lock(&lock);
    void **node = tfind(&key, tree, order_keys);
    void *old = node ? *node : NULL;
    tdelete(&key, tree, order_keys);
    if (entry)
        tsearch(entry, tree, order_keys);
    pthread_mutex_unlock(&lock);
    return old;
}

static void *note_handle(void *handle, mcl_arg_kind kind) {
    known_handle *known = handle ? malloc(sizeof *known) : NULL;
    if (known) {
        *known = (known_handle){handle, kind};
        free(replace(&handles, handle, known));
    }
    return handle;
}

/* Intel's runtime forgets a program that has been released, even while its kernels live. */
static cl_int hold_program(const tracked *entry) {
    cl_program program;
    MCL_TRY_CL(clGetKernelInfo(entry->kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    MCL_TRY_CL(clRetainProgram(program));
    return mcl_scope_own_program(entry->scope, program);
}

static tracked *create_tracked(cl_kernel kernel) {
    char name[CAPTURE_NAME_SIZE];
    tracked made = {.kernel = kernel};
    if (clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) ||
        strcmp(name, wanted_name) != 0 ||
        clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof made.count, &made.count, NULL) ||
        mcl_scope_create(NULL, &made.scope))
        return NULL;
    hold_program(&made);
    made.args = mcl_scope_alloc(made.scope, made.count, sizeof *made.args);
    made.states = mcl_scope_alloc(made.scope, made.count, sizeof *made.states);
    tracked *entry = mcl_scope_alloc(made.scope, 1, sizeof *entry);
    if (made.args && made.states && entry)
        return memcpy(entry, &made, sizeof made);
    mcl_scope_destroy(made.scope);
    return NULL;
}

static cl_kernel note_kernel(cl_kernel kernel) {
    const tracked *old = kernel ? replace(&kernels, kernel, create_tracked(kernel)) : NULL;
    if (old)
        mcl_scope_destroy(old->scope);
    return kernel;
}

/* OpenCL lets only one thread at a time set a kernel's arguments, so an entry needs no lock. */
static void store(tracked *entry, cl_uint index, mcl_arg arg, arg_state state) {
    if (!entry || index >= entry->count)
        return;
    if (entry->args[index].kind == MCL_ARG_BYTES)
        mcl_scope_release(entry->scope, entry->args[index].value.bytes);
    if (arg.kind == MCL_ARG_BYTES) {
        void *copy = mcl_scope_alloc(entry->scope, arg.size, 1);
        arg.value.bytes = copy ? memcpy(copy, arg.value.bytes, arg.size) : NULL;
        state = copy ? state : ARG_UNSET;
    }
    entry->args[index] = arg;
    entry->states[index] = state;
}

static mcl_arg classify(size_t size, const void *value) {
    if (!value)
        return mcl_arg_local(size);
    void *handle = NULL;
    if (size == sizeof handle)
        memcpy(&handle, value, size);
    pthread_mutex_lock(&lock);
    known_handle *const *known = tfind(&handle, &handles, order_keys);
    const mcl_arg_kind kind = known ? (*known)->kind : MCL_ARG_BYTES;
    pthread_mutex_unlock(&lock);
    if (kind == MCL_ARG_BYTES)
        return mcl_arg_bytes(value, size);
    return kind == MCL_ARG_MEM ? mcl_arg_mem(handle) : mcl_arg_sampler(handle);
}

static cl_int set_arg(cl_kernel kernel, cl_uint index, size_t size, const void *value) {
    const cl_int status = layer_next.clSetKernelArg(kernel, index, size, value);
    tracked *entry = status == CL_SUCCESS ? find(&kernels, kernel) : NULL;
    if (entry)
        store(entry, index, classify(size, value), ARG_SET);
    return status;
}

static cl_int set_svm_arg(cl_kernel kernel, cl_uint index, const void *pointer) {
    const cl_int status = layer_next.clSetKernelArgSVMPointer(kernel, index, pointer);
    if (status == CL_SUCCESS)
        store(find(&kernels, kernel), index, mcl_arg_mem(NULL), pointer ? ARG_SVM : ARG_SET);
    return status;
}

static cl_int set_exec_info(cl_kernel kernel, cl_kernel_exec_info name, size_t size,
                            const void *value) {
    const cl_int status = layer_next.clSetKernelExecInfo(kernel, name, size, value);
    tracked *entry = status == CL_SUCCESS ? find(&kernels, kernel) : NULL;
    if (entry && name == CL_KERNEL_EXEC_INFO_SVM_PTRS)
        entry->reaches_svm = size > 0;
    return status;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *error) {
    return note_kernel(layer_next.clCreateKernel(program, name, error));
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *made, cl_uint *count) {
    cl_uint own_count = 0;
    count = count ? count : &own_count;
    const cl_int status = layer_next.clCreateKernelsInProgram(program, room, made, count);
    for (cl_uint i = 0; status == CL_SUCCESS && made && i < *count; i++)
        note_kernel(made[i]);
    return status;
}

static cl_kernel clone_kernel(cl_kernel kernel, cl_int *error) {
    cl_kernel clone = note_kernel(layer_next.clCloneKernel(kernel, error));
    const tracked *from = find(&kernels, kernel);
    tracked *to = find(&kernels, clone);
    if (from && to) {
        to->reaches_svm = from->reaches_svm;
        for (cl_uint i = 0; i < from->count; i++)
            store(to, i, from->args[i], from->states[i]);
    }
    return clone;
}

/* Every call that creates an object passes through here, and the compiler keeps those that make
 * memory objects and samplers. */
#define KIND_OF(type)                                                                              \
    _Generic((type)NULL, cl_mem                                                                    \
             : MCL_ARG_MEM, cl_sampler                                                             \
             : MCL_ARG_SAMPLER, default                                                            \
             : MCL_ARG_BYTES)
#define ENTRY_POINT(...)
#define ENTRY_CREATE(type, name, parameters, arguments)                                            \
    static type noting_##name parameters {                                                         \
        return note_handle(layer_next.name arguments, KIND_OF(type));                              \
    }
#define ENTRY_WITH_SHARING
#include <entry_points.inc>

static cl_mem noting_import(cl_context context, cl_mem_flags flags, const intptr_t *properties,
                            void *memory, size_t size, cl_int *error) {
    return note_handle(
        layer_next_extensions.clImportMemoryARM(context, flags, properties, memory, size, error),
        MCL_ARG_MEM);
}

void arguments_install(cl_icd_dispatch *table, const char *name) {
    wanted_name = name;
#define ENTRY_POINT(...)
#define ENTRY_CREATE(type, function, parameters, arguments)                                        \
    table->function = KIND_OF(type) == MCL_ARG_BYTES ? table->function : noting_##function;
#define ENTRY_WITH_SHARING
#include <entry_points.inc>
    layer_extension_hooks.clImportMemoryARM = noting_import;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCloneKernel = clone_kernel;
    table->clSetKernelArg = set_arg;
    table->clSetKernelArgSVMPointer = set_svm_arg;
    table->clSetKernelExecInfo = set_exec_info;
}

bool arguments_tracked(cl_kernel kernel) {
    return find(&kernels, kernel) != NULL;
}

cl_int arguments_get(mcl_live_launch *live) {
    const tracked *entry = find(&kernels, live->kernel);
    if (entry->reaches_svm)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the kernel reaches shared virtual memory (SVM), "
                                               "which cannot be captured");
    for (cl_uint i = 0; i < entry->count; i++) {
        if (entry->states[i] == ARG_SVM)
            return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                            "argument %u: shared virtual memory (SVM) cannot be captured", i);
        if (entry->states[i] == ARG_UNSET)
            return MCL_FAIL(MCL_ERROR_UNSUPPORTED,
                            "argument %u is unset, or was set through an extension such as "
                            "cl_arm_shared_virtual_memory (SVM)",
                            i);
    }
    live->args = entry->args;
    live->arg_count = entry->count;
    return CL_SUCCESS;
}
