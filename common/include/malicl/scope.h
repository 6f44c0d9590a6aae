/* A scope owns objects and releases them in reverse order, so that cleanup is one call.
 * Several threads may use a scope at once, until one of them destroys it. */
#ifndef MALICL_SCOPE_H
#define MALICL_SCOPE_H

#include "base.h"

MCL_BEGIN_DECLS

typedef struct mcl_scope mcl_scope;           /* an owner of objects */
typedef void (*mcl_release_fn)(void *object); /* frees one of them */

/* Creates a scope that `parent` owns. If `parent` is NULL, you own the scope. */
cl_int mcl_scope_create(mcl_scope *parent, mcl_scope **scope);

/* Releases everything that the scope owns, newest first, and then the scope itself. A nested scope
 * may be destroyed before its parent. `scope` may be NULL. The error message is kept. */
void mcl_scope_destroy(mcl_scope *scope);

/* Hands `object` to the scope. If that fails, the object is released at once, so you never have
 * anything to clean up. If `object` is NULL, the call does nothing. */
cl_int mcl_scope_own(mcl_scope *scope, void *object, mcl_release_fn release);

/* Each of these hands one reference to an OpenCL object to the scope, in the same way. */
cl_int mcl_scope_own_context(mcl_scope *scope, cl_context context);
cl_int mcl_scope_own_queue(mcl_scope *scope, cl_command_queue queue);
cl_int mcl_scope_own_program(mcl_scope *scope, cl_program program);
cl_int mcl_scope_own_kernel(mcl_scope *scope, cl_kernel kernel);
cl_int mcl_scope_own_mem(mcl_scope *scope, cl_mem mem);
cl_int mcl_scope_own_sampler(mcl_scope *scope, cl_sampler sampler);
cl_int mcl_scope_own_event(mcl_scope *scope, cl_event event);

/* Allocates zeroed host memory that the scope owns. On failure it returns NULL and sets the
 * message, and you should return CL_OUT_OF_HOST_MEMORY. Any command that uses the memory must have
 * ended before the scope releases it. */
void *mcl_scope_alloc(mcl_scope *scope, size_t count, size_t size);

/* Releases one object now. Returns false if this scope does not own it. */
bool mcl_scope_release(mcl_scope *scope, const void *object);

/* Gives one object back to you without releasing it. Returns false if this scope does not own
 * it. */
bool mcl_scope_disown(mcl_scope *scope, const void *object);

MCL_END_DECLS

#endif
