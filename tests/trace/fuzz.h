#ifndef TRACE_FUZZ_H
#define TRACE_FUZZ_H

#include <malicl/base.h>

/* Reads `data` as a trace, and aborts if the reader breaks a promise of its header's. Returns 0.
 * It has libFuzzer's name, for longer runs:
 *
 *     clang -g -O1 -D_GNU_SOURCE -fsanitize=fuzzer,address,undefined -Icommon/include \
 *         -Itools/trace/include -Itools/dict tests/trace/fuzz.c $(find tools/trace -name '*.c') \
 *         tools/dict/dict.c common/src/{error,scope}.c -lOpenCL -o build/fuzz
 *     mkdir -p build/corpus && build/fuzz build/corpus tests/trace/fixtures
 */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
