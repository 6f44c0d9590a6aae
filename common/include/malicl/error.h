/* Statuses and their messages. A fallible call returns CL_SUCCESS, an OpenCL error or one of the
 * errors below, and on failure leaves a message for the calling thread. */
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

/* Why this thread's last failed call failed. Read it before going on: destroying a scope or a
 * runtime keeps it, but any other call may replace it, even one that succeeds. */
const char *mcl_error_message(void);

/* "CL_INVALID_VALUE" and so on, as a static string; "unknown error" for an unknown status. */
const char *mcl_error_name(cl_int status);

/* Sets this thread's message, cut at 8 KiB. An argument may be mcl_error_message() itself. */
void mcl_error_set(const char *format, ...) MCL_PRINTF(1, 2);

/* Sets the message for a failed OpenCL call: its name, the error's name and the likely cause.
 * `call` is read up to its first parenthesis. */
void mcl_error_set_call(cl_int status, const char *call);

/* Passes `status` through, setting the message if it is an error of the OpenCL call `call`. */
static inline cl_int mcl_error_check(cl_int status, const char *call) {
    if (status != CL_SUCCESS)
        mcl_error_set_call(status, call);
    return status;
}

/* Sets the message and yields the status: return MCL_FAIL(MCL_ERROR_IO, "no %s", name); */
#define MCL_FAIL(status, ...) (mcl_error_set(__VA_ARGS__), (cl_int)(status))

/* Returns from the enclosing function if a malicl call fails. */
#define MCL_TRY(call)                                                                              \
    do {                                                                                           \
        const cl_int mcl_try_status = (call);                                                      \
        if (mcl_try_status != CL_SUCCESS)                                                          \
            return mcl_try_status;                                                                 \
    } while (0)

/* The same for a plain OpenCL call, which leaves no message by itself. */
#define MCL_TRY_CL(call) MCL_TRY(mcl_error_check((call), #call))

MCL_END_DECLS

#endif
