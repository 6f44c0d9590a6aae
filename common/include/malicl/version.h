/* The version of malicl: the one that a program was compiled with, and the one that it runs with.
 * The two can differ when the program links the shared libraries. */
#ifndef MALICL_VERSION_H
#define MALICL_VERSION_H

#include "base.h"

/* The build reads the project's version from these three lines. */
#define MCL_VERSION_MAJOR 0
#define MCL_VERSION_MINOR 3
#define MCL_VERSION_PATCH 0

/* The version as one number, to compare with MCL_VERSION(major, minor, patch). */
#define MCL_VERSION_NUMBER                                                                         \
    ((MCL_VERSION_MAJOR << 22) | (MCL_VERSION_MINOR << 12) | MCL_VERSION_PATCH)

/* The version as text, such as "0.3.0". */
#define MCL_VERSION_STRING MCL_VERSION_TEXT(MCL_VERSION_MAJOR, MCL_VERSION_MINOR, MCL_VERSION_PATCH)
#define MCL_VERSION_TEXT(major, minor, patch) MCL_VERSION_QUOTE(major, minor, patch)
#define MCL_VERSION_QUOTE(major, minor, patch) #major "." #minor "." #patch

MCL_BEGIN_DECLS

/* Returns the MCL_VERSION_STRING of the library in use. The text lasts as long as the process. */
const char *mcl_version(void);

/* Returns the MCL_VERSION_NUMBER of the library in use. */
cl_uint mcl_version_number(void);

MCL_END_DECLS

#endif
