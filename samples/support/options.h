/* Command-line options as a table, over getopt_long. */
#ifndef SAMPLE_OPTIONS_H
#define SAMPLE_OPTIONS_H

#include <malicl/malicl.h>

/* The status of a wrong command line. It becomes exit status 2. */
#define SAMPLE_BAD_USAGE (-21000)

/* Stores `text` in `value`, or fails with a message that says what was expected. */
typedef cl_int (*option_parser)(const char *text, void *value);

/* {"--size", "N", option_size, &size, "rows and columns"}. A name is "--size", "-m" or
 * "-o, --output". A table ends with {0}. */
typedef struct option_row {
    const char *name;
    const char *argument; /* its name in the help; NULL for a flag */
    option_parser parse;
    void *value;
    const char *help;
} option_row;

cl_int option_flag(const char *text, void *value);     /* bool */
cl_int option_text(const char *text, void *value);     /* const char * */
cl_int option_size(const char *text, void *value);     /* size_t, from 0 */
cl_int option_positive(const char *text, void *value); /* size_t, from 1 */
cl_int option_number(const char *text, void *value);   /* a finite double */
cl_int option_extent(const char *text, void *value);   /* size_t[2], from "WxH" */

/* Parses against a NULL-ended list of tables. One operand is allowed if `operand` is not NULL. */
cl_int options_parse(int argc, char **argv, const option_row *const *tables, const char **operand);

void options_print_help(const option_row *const *tables);

#endif
