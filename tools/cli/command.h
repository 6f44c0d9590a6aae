/* The subcommands of malicl, and what they share. Each is a main() whose argv[0] is its own name.
 */
#ifndef MALICL_COMMAND_H
#define MALICL_COMMAND_H

#include <options.h>

enum {
    EXIT_BAD_USAGE = 2,
    EXIT_UNSUPPORTED = 77
}; /* beside EXIT_SUCCESS and EXIT_FAILURE */

/* Statuses that become the exit statuses 0, 126 and 127. */
enum {
    COMMAND_SHOWED_HELP = 1,
    COMMAND_CANNOT_EXECUTE = -126,
    COMMAND_NOT_FOUND = -127
};

typedef struct command_syntax {
    const char *usage; /* the help above the options; its first line is the synopsis */
    const option_row *options;
    const char **operand; /* receives the one operand, or else... */
    char ***command;      /* ...the command that follows the options */
} command_syntax;

/* Reads the options, and answers --help. */
cl_int command_parse(int argc, char **argv, const command_syntax *syntax);

/* Prints why the subcommand `name` failed, if it did, and returns its exit status. */
int command_exit_status(const char *name, const command_syntax *syntax, cl_int status);

int doctor_command(int argc, char **argv);
int run_command(int argc, char **argv);
int trace_command(int argc, char **argv);
int report_command(int argc, char **argv);
int capture_command(int argc, char **argv);
int replay_command(int argc, char **argv);

#endif
