/* Running a command under a layer. */
#ifndef LAYER_RUN_H
#define LAYER_RUN_H

#include <malicl/base.h>

/* The statuses of a command that cannot be started. Their negations are the shell's exit statuses.
 */
enum {
    LAYER_CANNOT_EXECUTE = -126,
    LAYER_NOT_FOUND = -127
};

/* Checks that `command` can be run, and sets this process's environment so that its children load
 * the layer that malicl_add_layer built as `name`. Call it before touching any output file. */
cl_int layer_prepare(const char *name, const char *command);

/* Runs the command and waits for it. `*wait_status` is as from waitpid. Signals that ask this
 * process to end go to the command instead, so the caller always gets to finish its files. */
cl_int layer_run(char *const *argv, int *wait_status);

/* The exit status that passes the command's on. If a signal ended it, that ends this process. */
int layer_exit_status(int wait_status);

/* The exit status for a failure of layer_prepare or layer_run: 127, 126 or 1. */
int layer_failure_status(cl_int status);

#endif
