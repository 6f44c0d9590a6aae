/* The subcommands of malicl. Each is a main() whose argv[0] is its own name. */
#ifndef MALICL_COMMAND_H
#define MALICL_COMMAND_H

enum {
    EXIT_BAD_USAGE = 2,
    EXIT_UNSUPPORTED = 77
}; /* beside EXIT_SUCCESS and EXIT_FAILURE */

int doctor_command(int argc, char **argv);
int trace_command(int argc, char **argv);
int report_command(int argc, char **argv);
int capture_command(int argc, char **argv);
int replay_command(int argc, char **argv);

#endif
