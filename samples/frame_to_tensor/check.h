/* Times the first frame's kernel by itself, and compares its result with a CPU reference. */
#ifndef CHECK_H
#define CHECK_H

#include "settings.h"

/* `input` is the buffer of `args->src`. The call waits for the device, and sets `s->kernel_ms`. */
cl_int time_and_check(sample *s, const settings *o, mcl_frame_plan *plan,
                      const mcl_frame_args *args, cl_mem input);

#endif
