/* Command-line options as a table, over getopt_long. */
#ifndef SUPPORT_OPTIONS_H
#define SUPPORT_OPTIONS_H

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

/* Reads exactly `count` finite numbers with commas between them, as in "0.5,0.5,1". It is for use
 * in a parser of your own. */
cl_int option_read_numbers(const char *text, double *values, size_t count);

/* One of a few words. The index of the word is stored in an int or an enum:
 *     {"--fit", "HOW", option_choice, OPTION_CHOICES(&fit, "stretch", "crop"), "..."} */
typedef struct option_choices {
    void *index;
    const char *const *words; /* ends with NULL */
} option_choices;
#define OPTION_CHOICES(index, ...)                                                                 \
    (&(option_choices){index, (const char *const[]){__VA_ARGS__, NULL}})
cl_int option_choice(const char *text, void *value);

/* An option that may be repeated. Each use is parsed into the next element of an array:
 *     {"--define", "TEXT", option_append, OPTION_LIST(texts, &count, option_text), "..."} */
typedef struct option_list {
    void *items;
    size_t item_size, capacity, *count;
    option_parser parse;
} option_list;
#define OPTION_LIST(array, count, parse)                                                           \
    (&(option_list){array, sizeof(array)[0], MCL_COUNT(array), count, parse})
cl_int option_append(const char *text, void *value);

/* Parses against a NULL-ended list of tables. One operand is allowed if `operand` is not NULL. */
cl_int options_parse(int argc, char **argv, const option_row *const *tables, const char **operand);

/* The same for a program that runs another. The options end at "--" or at the first operand, and
 * `*command` is the rest of `argv`, which may be empty. */
cl_int options_parse_command(int argc, char **argv, const option_row *const *tables,
                             char ***command);

void options_print_help(const option_row *const *tables);

#endif
