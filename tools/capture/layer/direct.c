/* The layer is linked with --wrap for every entry point. The OpenCL calls of malicl::capture and
 * malicl::common therefore arrive here, and go to the driver instead of back into the layer. */
#include <layer.h>

#define ENTRY_POINT(type, name, parameters, arguments)                                             \
    type __wrap_##name parameters;                                                                 \
    type __wrap_##name parameters {                                                                \
        return layer_next.name arguments;                                                          \
    }
#define ENTRY_VOID(type, name, parameters, arguments)
#include <entry_points.inc>
