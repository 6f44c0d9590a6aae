#include "command.h"

#include <stdlib.h>
#include <string.h>

cl_int command_parse(int argc, char **argv, const command_syntax *syntax) {
    bool help = false;
    const option_row shared[] = {{"-h, --help", NULL, option_flag, &help, "show this"}, {0}};
    const option_row *const tables[] = {syntax->options, shared, NULL};
    MCL_TRY(syntax->command ? options_parse_command(argc, argv, tables, syntax->command)
                            : options_parse(argc, argv, tables, syntax->operand));
    if (!help)
        return CL_SUCCESS;
    puts(syntax->usage);
    options_print_help(tables);
    return COMMAND_SHOWED_HELP;
}

int command_exit_status(const char *name, const command_syntax *syntax, cl_int status) {
    if (status == CL_SUCCESS || status == COMMAND_SHOWED_HELP)
        return EXIT_SUCCESS;
    fprintf(stderr, "malicl %s: %s\n", name, mcl_error_message());
    if (status == SAMPLE_BAD_USAGE) {
        fprintf(stderr, "%.*s\nTry malicl %s --help\n", (int)strcspn(syntax->usage, "\n"),
                syntax->usage, name);
        return EXIT_BAD_USAGE;
    }
    if (status == COMMAND_CANNOT_EXECUTE || status == COMMAND_NOT_FOUND)
        return -status;
    return status == MCL_ERROR_UNSUPPORTED ? EXIT_UNSUPPORTED : EXIT_FAILURE;
}
