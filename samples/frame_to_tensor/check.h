/* Times the first frame's kernel by itself, and compares its result with a CPU reference. */
#ifndef CHECK_H
#define CHECK_H

#include "settings.h"

/* `slot` holds the frame of `args`. The call waits for the device, and sets `s->kernel_ms`. */
cl_int time_and_check(sample *s, const settings *o, mcl_frame_plan *plan,
                      const mcl_frame_args *args, frame_input *input, const mcl_ring_frame *slot);

#endif
