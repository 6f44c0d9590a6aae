#ifndef TRACE_FUZZ_H
#define TRACE_FUZZ_H

#include <malicl/base.h>

/* Reads `data` as a trace, and aborts if the reader breaks a promise of its header's. Returns 0.
 * It has libFuzzer's name, for longer runs: see docs/trace-format.md. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
