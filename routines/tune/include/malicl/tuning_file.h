/* Tuning files, which hold the winners of searches on one device and driver. mcl_tune_search and
 * mcl_tune_load use these functions for you. They serve a routine that picks among its winners. */
#ifndef MALICL_TUNING_FILE_H
#define MALICL_TUNING_FILE_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

#define MCL_TUNING_MAX_FILE_SIZE ((size_t)1 << 20) /* bytes, enough for about 8,000 entries */

/* The first three members are an entry's key. */
typedef struct mcl_tuning_entry {
    const char *name;     /* with no spaces */
    const char *workload; /* one line with no colon; NULL is the same as "" */
    uint64_t source;      /* a hash of the kernel's source and options, or 0 for any source */
    const char *parameters;
} mcl_tuning_entry;

/* Gives the place of a device's tuning file, which is malicl/STEM-DEVICE.txt under XDG_CONFIG_HOME
 * or ~/.config. A NULL `stem` asks for the general file: MALICL_TUNING if that is set, or else the
 * stem "tuning". Returns `path`, or NULL if there is no such place. */
const char *mcl_tuning_path(const mcl_device_info *device, const char *stem, char *path,
                            size_t size);

/* Reads a file of any release into memory that `scope` owns. Each shape in a file of version 1
 * becomes an entry named "sgemm", with a workload such as "64x64x64 NT".
 *
 * A file that is cut short, newer, or for another device or driver is MCL_ERROR_BAD_DATA. A line
 * that is no entry is passed over. After a success, mcl_error_message names the first such line,
 * or is empty if there is none. */
cl_int mcl_tuning_read(mcl_scope *scope, const mcl_device_info *device, const char *path,
                       mcl_tuning_entry **entries, size_t *count);

/* Makes the file's folder, and fails if mcl_tuning_store could not write there. Call this before a
 * long search. */
cl_int mcl_tuning_prepare(const char *path);

/* Adds an entry to the file, or replaces the one with the same key. Comments and all other lines
 * stay where they are. If the file cannot be used, it
 * is first kept as FILE.old (or FILE.old2 and so on), and `*set_aside` becomes true. `set_aside`
 * may be NULL. Several processes may store at once. */
cl_int mcl_tuning_store(const mcl_device_info *device, const char *path,
                        const mcl_tuning_entry *entry, bool *set_aside);

MCL_END_DECLS

#endif
