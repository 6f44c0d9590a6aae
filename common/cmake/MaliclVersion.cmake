# Sets malicl_version from version.h.
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/../include/malicl/version.h" malicl_version
    REGEX "^#define MCL_VERSION_(MAJOR|MINOR|PATCH) ")
list(TRANSFORM malicl_version REPLACE ".* " "")
list(JOIN malicl_version . malicl_version)
