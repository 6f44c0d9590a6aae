#include "internal.h"

const char *mcl_version(void) {
    return MCL_VERSION_STRING;
}

cl_uint mcl_version_number(void) {
    return MCL_VERSION_NUMBER;
}
