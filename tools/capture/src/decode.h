/* From a launch's message to the public structs, checking everything that a replay relies on. */
#ifndef MALICL_CAPTURE_DECODE_H
#define MALICL_CAPTURE_DECODE_H

#include "stream.h"

/* `capture` points into `launch`, and into memory that `scope` owns. */
cl_int mcl_capture_decode(mcl_scope *scope, const Malicl__Launch *launch, mcl_capture *capture);

#endif
