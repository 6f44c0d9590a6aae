/* The malicl command: hands over to a subcommand. */
#include "command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct command {
    const char *name;
    const char *summary;
    int (*run)(int argc, char **argv);
} command;

/* The build lists the subcommands whose packages it found. */
#define COMMAND(name, summary) {#name, summary, name##_command},
static const command commands[] = {
#include "commands.inc"
    {0},
};

static void print_usage(FILE *stream) {
    fputs("Usage: malicl COMMAND [OPTION]...\n\n", stream);
    for (const command *row = commands; row->name; row++)
        fprintf(stream, "  %-9s %s\n", row->name, row->summary);
    fputs("\nEach command takes --help.\n", stream);
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    for (const command *row = commands; row->name; row++)
        if (strcmp(name, row->name) == 0)
            return row->run(argc - 1, argv + 1);

    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0) {
        print_usage(stdout);
        return EXIT_SUCCESS;
    }
    if (strcmp(name, "--version") == 0) {
        puts("malicl " MALICL_VERSION);
        return EXIT_SUCCESS;
    }
    if (*name)
        fprintf(stderr, "malicl: this build has no command \"%s\"\n", name);
    print_usage(stderr);
    return EXIT_BAD_USAGE;
}
