/* Running a command under a layer. */
#ifndef LAYER_RUN_H
#define LAYER_RUN_H

#include <malicl/base.h>

#include <limits.h>
#include <sys/types.h>

typedef struct layer_command {
    char **argv;
    char program[PATH_MAX]; /* the file that argv[0] names */
    pid_t process;
    int wait_status; /* as from waitpid */
} layer_command;

/* Finds the program, and sets this process's environment so that its children load the layer that
 * malicl_add_layer built as `name`. Call it before touching any output file. */
cl_int layer_prepare(const char *name, layer_command *command);

/* Runs the command and waits for it. Signals that ask this process to end go to the command
 * instead, so the caller always gets to finish its files. */
cl_int layer_run(layer_command *command);

/* For a command that has ended without an OpenCL call. If it never got to run, this fails with the
 * cause, and with COMMAND_CANNOT_EXECUTE or COMMAND_NOT_FOUND. */
cl_int layer_check_started(const layer_command *command);

/* Sentences on why a layer may have seen no call of this command line. */
const char *layer_explain_silence(const char *command_line);

/* The exit status that passes the command's on. If a signal ended it, that ends this process. */
int layer_exit_status(const layer_command *command);

#endif
