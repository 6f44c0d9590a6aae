#include "options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_OPTIONS = 48,
    FIRST_LONG_CODE = 256
};

cl_int option_flag(const char *text, void *value) {
    (void)text;
    *(bool *)value = true;
    return CL_SUCCESS;
}

cl_int option_text(const char *text, void *value) {
    *(const char **)value = text;
    return CL_SUCCESS;
}

/* Reads digits, and returns what follows them, or NULL if there are none or too many. */
static const char *read_size(const char *text, size_t *size) {
    char *end;
    errno = 0;
    *size = strtoul(text, &end, 10);
    return isdigit((unsigned char)*text) && errno == 0 && *size != SIZE_MAX ? end : NULL;
}

cl_int option_size(const char *text, void *value) {
    const char *end = read_size(text, value);
    return end && !*end ? CL_SUCCESS : MCL_FAIL(SAMPLE_BAD_USAGE, "a whole number");
}

cl_int option_positive(const char *text, void *value) {
    if (option_size(text, value) != CL_SUCCESS || *(size_t *)value == 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a whole number from 1");
    return CL_SUCCESS;
}

cl_int option_number(const char *text, void *value) {
    char *end;
    *(double *)value = strtod(text, &end);
    if (end == text || *end || !isfinite(*(double *)value))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a number");
    return CL_SUCCESS;
}

cl_int option_extent(const char *text, void *value) {
    size_t *extent = value;
    const char *end = read_size(text, &extent[0]);
    end = end && tolower((unsigned char)*end) == 'x' ? read_size(end + 1, &extent[1]) : NULL;
    if (!end || *end || extent[0] == 0 || extent[1] == 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a size such as 1280x720");
    return CL_SUCCESS;
}

cl_int option_read_numbers(const char *text, double *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end;
        values[i] = strtod(text, &end);
        if (end == text || *end != (i + 1 < count ? ',' : '\0') || !isfinite(values[i]))
            return MCL_FAIL(SAMPLE_BAD_USAGE, "%zu numbers with commas between them", count);
        text = end + 1;
    }
    return CL_SUCCESS;
}

cl_int option_choice(const char *text, void *value) {
    const option_choices *choices = value;
    const char *const *words = choices->words;
    for (int i = 0; words[i]; i++) {
        if (strcmp(words[i], text) == 0) {
            memcpy(choices->index, &i, sizeof i);
            return CL_SUCCESS;
        }
    }
    mcl_error_set("%s", words[0]);
    for (int i = 1; words[i]; i++)
        mcl_error_set("%s%s%s", mcl_error_message(), words[i + 1] ? ", " : " or ", words[i]);
    return SAMPLE_BAD_USAGE;
}

cl_int option_append(const char *text, void *value) {
    const option_list *list = value;
    if (*list->count == list->capacity)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "at most %zu values", list->capacity);
    MCL_TRY(list->parse(text, (char *)list->items + *list->count * list->item_size));
    ++*list->count;
    return CL_SUCCESS;
}

static char letter_of(const option_row *row) {
    return (char)(row->name[1] == '-' ? '\0' : row->name[1]);
}

static const char *long_name_of(const option_row *row) {
    const char *dashes = strstr(row->name, "--");
    return dashes ? dashes + 2 : NULL;
}

/* The tables in getopt_long's terms. A row's code is its letter, if it has one. */
typedef struct getopt_tables {
    const option_row *rows[FIRST_LONG_CODE + MAX_OPTIONS];
    struct option longs[MAX_OPTIONS + 1];
    char letters[2 * MAX_OPTIONS + 3];
} getopt_tables;

static cl_int convert(const option_row *const *tables, getopt_tables *out) {
    int count = 0, long_count = 0;
    char *letter = out->letters + strlen(out->letters);
    *letter++ = ':'; /* tells a missing value from an unknown option, and silences getopt */
    for (; *tables; tables++) {
        for (const option_row *row = *tables; row->name; row++, count++) {
            if (count == MAX_OPTIONS)
                return MCL_FAIL(CL_INVALID_VALUE, "more than %d options", MAX_OPTIONS);
            const int code = letter_of(row) ? letter_of(row) : FIRST_LONG_CODE + count;
            out->rows[code] = row;
            if (long_name_of(row))
                out->longs[long_count++] = (struct option){
                    long_name_of(row), row->argument ? required_argument : no_argument, NULL, code};
            if (code < FIRST_LONG_CODE) {
                *letter++ = (char)code;
                if (row->argument)
                    *letter++ = ':';
            }
        }
    }
    return CL_SUCCESS;
}

/* Leaves `optind` at the first operand. */
static cl_int parse(int argc, char **argv, const option_row *const *tables, bool stop_at_operand) {
    getopt_tables known = {.letters = {stop_at_operand ? '+' : '\0'}};
    MCL_TRY(convert(tables, &known));
    optind = 0; /* makes getopt start afresh */
    for (int code; (code = getopt_long(argc, argv, known.letters, known.longs, NULL)) != -1;) {
        if (code == ':')
            return MCL_FAIL(SAMPLE_BAD_USAGE, "%s needs a value", argv[optind - 1]);
        if (code == '?' && optopt > 0 && optopt < FIRST_LONG_CODE && !known.rows[optopt])
            return MCL_FAIL(SAMPLE_BAD_USAGE, "unknown option -%c", optopt);
        if (code == '?')
            return MCL_FAIL(SAMPLE_BAD_USAGE, "unknown option %s", argv[optind - 1]);
        const option_row *row = known.rows[code];
        if (row->parse(optarg, row->value) != CL_SUCCESS)
            return MCL_FAIL(SAMPLE_BAD_USAGE, "%s takes %s, not \"%s\"", row->name,
                            mcl_error_message(), optarg);
    }
    return CL_SUCCESS;
}

cl_int options_parse_command(int argc, char **argv, const option_row *const *tables,
                             char ***command) {
    MCL_TRY(parse(argc, argv, tables, true));
    *command = argv + optind;
    return CL_SUCCESS;
}

cl_int options_parse(int argc, char **argv, const option_row *const *tables, const char **operand) {
    MCL_TRY(parse(argc, argv, tables, false));
    if (operand && optind < argc)
        *operand = argv[optind++];
    if (optind < argc)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "unexpected argument \"%s\"", argv[optind]);
    return CL_SUCCESS;
}

void options_print_help(const option_row *const *tables) {
    for (; *tables; tables++) {
        for (const option_row *row = *tables; row->name; row++) {
            const int used = printf("  %s %s", row->name, row->argument ? row->argument : "");
            printf("%*s%s\n", used < 26 ? 26 - used : 2, "", row->help);
        }
    }
}
