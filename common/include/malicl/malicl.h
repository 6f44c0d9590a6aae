/* Includes every header of malicl::common except half.h, which old OpenCL headers cannot serve. */
#ifndef MALICL_MALICL_H
#define MALICL_MALICL_H

#include "arg.h"
#include "base.h"
#include "bmp.h"
#include "budget.h"
#include "buffer.h"
#include "deferred_launch.h"
#include "device.h"
#include "device_enqueue.h"
#include "dim.h"
#include "element.h"
#include "error.h"
#include "event.h"
#include "extension.h"
#include "file.h"
#include "image.h"
#include "import.h"
#include "launch.h"
#include "mali.h"
#include "mapping.h"
#include "pixels.h"
#include "program.h"
#include "range.h"
#include "recorded_launch.h"
#include "ring.h"
#include "runtime.h"
#include "scope.h"
#include "timing.h"
#include "version.h"

#endif
