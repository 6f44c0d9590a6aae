/* Errors and their messages. A function that can fail returns CL_SUCCESS, an OpenCL error or one of
 * the errors below. When it fails, it also leaves a message for the calling thread. */
#ifndef MALICL_ERROR_H
#define MALICL_ERROR_H

#include "base.h"

MCL_BEGIN_DECLS

enum {
    MCL_ERROR_UNSUPPORTED = -20001, /* the device lacks a feature that the call needs */
    MCL_ERROR_IO = -20002,          /* a file could not be opened, read or written */
    MCL_ERROR_BAD_DATA = -20003,    /* a file or a text is damaged, or of the wrong kind */
    MCL_ERROR_TOO_LARGE = -20004,   /* a size is past a stated limit, or past the device's */
    MCL_ERROR_WRONG_RESULT = -20005 /* a kernel's output differs from its reference */
};

/* Returns the message of this thread's last failure. Read it before you make another call, which
 * may replace it even by succeeding. Destroying a scope or a runtime keeps the message. */
const char *mcl_error_message(void);

/* Returns a status's name, such as "CL_INVALID_VALUE", as a static string. For a status that it
 * does not know, it returns "unknown error". */
const char *mcl_error_name(cl_int status);

/* Sets this thread's message, which is cut at 8 KiB. One of the arguments may be
 * mcl_error_message() itself. */
void mcl_error_set(const char *format, ...) MCL_PRINTF(1, 2);

/* Sets the message for a failed OpenCL call. It gives the call's name, the error's name and the
 * likely cause. `call` is read up to its first parenthesis. */
void mcl_error_set_call(cl_int status, const char *call);

/* Returns `status`. If that is an error, it first sets the message for the OpenCL call `call`. */
static inline cl_int mcl_error_check(cl_int status, const char *call) {
    if (status != CL_SUCCESS)
        mcl_error_set_call(status, call);
    return status;
}

/* Sets the message and evaluates to the status, as in
 *     return MCL_FAIL(MCL_ERROR_IO, "cannot open %s", name); */
#define MCL_FAIL(status, ...) (mcl_error_set(__VA_ARGS__), (cl_int)(status))

/* If a malicl call fails, this returns its status from the enclosing function. */
#define MCL_TRY(call)                                                                              \
    do {                                                                                           \
        const cl_int mcl_try_status = (call);                                                      \
        if (mcl_try_status != CL_SUCCESS)                                                          \
            return mcl_try_status;                                                                 \
    } while (0)

/* This does the same for a plain OpenCL call, and also sets the message. */
#define MCL_TRY_CL(call) MCL_TRY(mcl_error_check((call), #call))

MCL_END_DECLS

#endif
