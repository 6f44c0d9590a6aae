#include "call.h"

#include "output.h"

void call_begin_event(line *out, const call *made, const void *object) {
    output_begin(out, 'X', 0);
    LINE_PUT(out, microseconds, "ts", made->start_ns);
    LINE_PUT(out, microseconds, "dur", made->end_ns - made->start_ns);
    line_text(out, ",\"cat\":\"call\",\"name\":\"");
    line_text(out, made->name);
    line_text(out, "\",\"args\":{\"result\":");
    line_status(out, made->status);
    if (object)
        LINE_PUT(out, handle, "object", object);
}
