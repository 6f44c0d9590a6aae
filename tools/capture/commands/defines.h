/* The -D options in a text of build options. */
#ifndef CAPTURE_DEFINES_H
#define CAPTURE_DEFINES_H

#include <stddef.h>

/* Removes each -D of `name` from `options`, and copies the last one's value to `value`, which is at
 * least as large as `options`. A -D without a value gives "1", and no -D gives "". */
void defines_take(char *options, const char *name, char *value);

#endif
