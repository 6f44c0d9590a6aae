#include "labels.h"

#include <string.h>

enum {
    MOST_BYTES = 16 << 20
};

cl_int labels_read(mcl_scope *scope, const char *path, labels *list) {
    char *text;
    size_t size, room = 1, lines = 0;
    MCL_TRY(mcl_file_read(scope, path, MOST_BYTES, &text, &size));
    if (strlen(text) != size)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "%s is UTF-16, or no text at all: save the labels as UTF-8", path);
    for (size_t i = 0; i < size; i++)
        room += text[i] == '\n';
    const char **names = mcl_scope_alloc(scope, room, sizeof *names);
    if (!names)
        return CL_OUT_OF_HOST_MEMORY;
    *list = (labels){path, names, 0};
    for (char *line = text + (strncmp(text, "\xEF\xBB\xBF", 3) ? 0 : 3), *next; *line;
         line = next) {
        char *end = line + strcspn(line, "\n");
        next = *end ? end + 1 : end;
        while (end > line && strchr(" \t\r", end[-1]))
            end--;
        *end = '\0';
        names[lines++] = line;
        list->count = *line ? lines : list->count;
    }
    return CL_SUCCESS;
}

/* One line too many or too few could give every class its neighbour's name. */
cl_int labels_check(const labels *list, size_t class_count) {
    if (list->count == class_count)
        return CL_SUCCESS;
    const bool off_by_one = list->count + 1 == class_count || list->count == class_count + 1;
    return MCL_FAIL(MCL_ERROR_BAD_DATA,
                    "%s has %zu line%s, but the model has %zu classes, which need a line each%s",
                    list->path, list->count, list->count == 1 ? "" : "s", class_count,
                    off_by_one ? ". Some lists begin with \"background\", and some do not" : "");
}
