/* Does not compile if the layout of a public struct has changed. */
#include "public_headers.h"

#if UINTPTR_MAX > UINT32_MAX
#define HOLDS(value, on_64_bits, on_32_bits) ((value) == (on_64_bits))
#elif defined(__arm__)
#define HOLDS(value, on_64_bits, on_32_bits) ((value) == (on_32_bits))
#else /* 32-bit x86 aligns 64-bit members differently */
#define HOLDS(value, on_64_bits, on_32_bits) 1
#endif

#define SIZE(type, on_64_bits, on_32_bits)                                                         \
    _Static_assert(HOLDS(sizeof(type), on_64_bits, on_32_bits),                                    \
                   "the size of " #type " has changed: take the room from its reserved member");
#define OFFSET(type, member, on_64_bits, on_32_bits)                                               \
    _Static_assert(HOLDS(offsetof(type, member), on_64_bits, on_32_bits),                          \
                   #type "." #member " has moved");

#include "layouts.inc"
