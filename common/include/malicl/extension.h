/* Checks for OpenCL extensions. They match whole names, and can also check versions. */
#ifndef MALICL_EXTENSION_H
#define MALICL_EXTENSION_H

#include "base.h"

MCL_BEGIN_DECLS

/* Returns true if the device lists exactly `name`. If the query fails, it returns false. */
bool mcl_extension_supported(cl_device_id device, const char *name);

/* Returns the extension's version, to compare with a value such as MCL_VERSION(1, 1, 0). The result
 * is 0 if the extension is absent, and 1.0.0 if the driver has it but reports no versions. */
cl_uint mcl_extension_version(cl_device_id device, const char *name);

/* Succeeds if the device has the extension in `version` or later. Pass 0 to accept any version.
 * Otherwise the call returns MCL_ERROR_UNSUPPORTED, with a message that names the extension. If the
 * query itself fails, the call returns that error. */
cl_int mcl_extension_require(cl_device_id device, const char *name, cl_uint version);

MCL_END_DECLS

#endif
