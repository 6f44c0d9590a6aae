/* Extension checks, by whole name and by version. */
#ifndef MALICL_EXTENSION_H
#define MALICL_EXTENSION_H

#include "base.h"

MCL_BEGIN_DECLS

/* Whether the device lists exactly `name`. False too if the device cannot be asked. */
bool mcl_extension_supported(cl_device_id device, const char *name);

/* The extension's version, to compare with MCL_VERSION(1, 1, 0). It is 0 if the extension is
 * absent, and 1.0.0 if it is present on a driver that reports no versions. */
cl_uint mcl_extension_version(cl_device_id device, const char *name);

/* Succeeds if the device has `name`, in `version` or later (0 for any).
 * Otherwise MCL_ERROR_UNSUPPORTED, with a message that names it, or the error of the query. */
cl_int mcl_extension_require(cl_device_id device, const char *name, cl_uint version);

MCL_END_DECLS

#endif
