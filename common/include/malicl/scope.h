/* Cleanup in one call. A scope owns objects and releases them in reverse order.
 * A scope is for one thread at a time. Creating or destroying a nested one uses its parent too. */
#ifndef MALICL_SCOPE_H
#define MALICL_SCOPE_H

#include "base.h"

MCL_BEGIN_DECLS

typedef struct mcl_scope mcl_scope;
typedef void (*mcl_release_fn)(void *object);

/* Makes a scope that `parent` owns, or that the caller owns if `parent` is NULL. */
cl_int mcl_scope_create(mcl_scope *parent, mcl_scope **scope);

/* Releases all that the scope owns, newest first, and then the scope. Accepts NULL.
 * A nested scope may be destroyed before its parent. The error message is left as it was. */
void mcl_scope_destroy(mcl_scope *scope);

/* Hands `object` to the scope. If that fails, the object is released at once, so the caller never
 * has anything to clean up. A NULL object is passed over. */
cl_int mcl_scope_own(mcl_scope *scope, void *object, mcl_release_fn release);

/* The same, for one reference to an OpenCL object. */
cl_int mcl_scope_own_context(mcl_scope *scope, cl_context context);
cl_int mcl_scope_own_queue(mcl_scope *scope, cl_command_queue queue);
cl_int mcl_scope_own_program(mcl_scope *scope, cl_program program);
cl_int mcl_scope_own_kernel(mcl_scope *scope, cl_kernel kernel);
cl_int mcl_scope_own_mem(mcl_scope *scope, cl_mem mem);
cl_int mcl_scope_own_sampler(mcl_scope *scope, cl_sampler sampler);
cl_int mcl_scope_own_event(mcl_scope *scope, cl_event event);

/* Zeroed host memory that the scope owns. On failure: NULL, and a message for
 * CL_OUT_OF_HOST_MEMORY. Commands that use it must have ended before it is released. */
void *mcl_scope_alloc(mcl_scope *scope, size_t count, size_t size);

/* Releases one object now. False if this scope does not own it. */
bool mcl_scope_release(mcl_scope *scope, const void *object);

/* Gives one object back to the caller, unreleased. False if this scope does not own it. */
bool mcl_scope_disown(mcl_scope *scope, const void *object);

MCL_END_DECLS

#endif
