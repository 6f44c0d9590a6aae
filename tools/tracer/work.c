#include "work.h"

#include "commands.h"
#include "output.h"

static void line_sizes(line *out, const size_t *sizes, cl_uint count) {
    for (cl_uint i = 0; i < count && i < 3; i++) {
        line_text(out, i == 0 ? "[" : ",");
        line_digits(out, sizes[i]);
    }
    line_text(out, "]");
}

/* A viewer shows an event's name, so a label takes that place. The call has both names too, since a
 * kernel that hangs never gets an event of its own. */
static void put_names(line *out, line *call_event, cl_kernel kernel, cl_device_id device) {
    line own, label;
    own.size = label.size = 0;
    const size_t name_size = kernel_put(&own, kernel, device);
    line_text(call_event, ",\"kernel_name\":");
    line_bytes(call_event, own.text, name_size);
    if (!label_put(&label, kernel)) {
        line_bytes(out, own.text, own.size);
        return;
    }
    line_text(call_event, ",\"label\":");
    line_bytes(call_event, label.text, label.size);
    line_bytes(out, label.text, label.size);
    line_bytes(out, own.text + name_size, own.size - name_size);
    line_text(out, ",\"kernel_name\":");
    line_bytes(out, own.text, name_size);
}

static void put_dispatch(line *out, line *call_event, const work *asked, cl_device_id device) {
    line_text(out, ",\"cat\":\"dispatch\",\"name\":");
    put_names(out, call_event, asked->kernel, device);
    LINE_PUT(out, digits, "dimensions", asked->dimensions);
    if (asked->global && asked->dimensions) {
        line_text(out, ",\"global\":");
        line_sizes(out, asked->global, asked->dimensions);
    }
    if (asked->local && asked->dimensions) {
        line_text(out, ",\"local\":");
        line_sizes(out, asked->local, asked->dimensions);
    }
}

static uint64_t transfer_bytes(const work *asked) {
    if (asked->kind == WORK_UNMAP)
        return mapping_take(asked->destination.handle, asked->source.handle);
    if (!asked->region)
        return asked->bytes;
    size_t element = 1;
    const work_end *end =
        strcmp(asked->source.kind, "image") ? &asked->destination : &asked->source;
    if (strcmp(end->kind, "image") == 0)
        layer_next.clGetImageInfo((cl_mem)end->handle, CL_IMAGE_ELEMENT_SIZE, sizeof element,
                                  &element, NULL);
    return (uint64_t)element * asked->region[0] * asked->region[1] * asked->region[2];
}

/* Buffers and images share one call to unmap them. */
static const char *destination_kind(const work *asked) {
    cl_mem_object_type type = CL_MEM_OBJECT_BUFFER;
    if (asked->kind == WORK_UNMAP && strcmp(asked->destination.kind, "buffer") == 0)
        layer_next.clGetMemObjectInfo((cl_mem)asked->destination.handle, CL_MEM_TYPE, sizeof type,
                                      &type, NULL);
    return type == CL_MEM_OBJECT_BUFFER ? asked->destination.kind : "image";
}

static void line_word(line *out, const char *word) {
    line_text(out, "\"");
    line_text(out, word);
    line_text(out, "\"");
}

static void put_transfer(line *out, const work *asked, const char *name) {
    const uint64_t bytes = transfer_bytes(asked);
    if (asked->kind == WORK_MAP)
        mapping_add(asked->source.handle, asked->destination.handle, bytes);
    line_text(out, ",\"cat\":\"transfer\"");
    LINE_PUT(out, word, "name", name + strlen("clEnqueue"));
    line_text(out, ",\"args\":{\"bytes\":");
    line_digits(out, bytes);
    LINE_PUT(out, word, "source", asked->source.kind);
    LINE_PUT(out, handle, "source_handle", asked->source.handle);
    LINE_PUT(out, word, "destination", destination_kind(asked));
    LINE_PUT(out, handle, "destination_handle", asked->destination.handle);
}

void work_record(const call *made, cl_command_queue queue, const work *asked, cl_event event,
                 bool shared) {
    if (made->status != CL_SUCCESS)
        event = NULL;
    queue_state *state = event && asked->kind != WORK_NONE ? queue_get(queue) : NULL;
    const uint64_t id = state ? commands_next_id() : 0;
    line out, members;
    members.size = 0;
    call_begin_event(&out, made, queue);
    if (state && asked->kind == WORK_DISPATCH)
        put_dispatch(&members, &out, asked, state->device);
    else if (state)
        put_transfer(&members, asked, made->name);
    if (asked->blocking)
        LINE_PUT(&out, text, "blocking", "true");
    if (event && shared)
        LINE_PUT(&out, handle, "created", event);
    if (state)
        LINE_PUT(&out, digits, "command", id);
    output_end(&out);
    if (!state) {
        if (event && !shared)
            layer_next.clReleaseEvent(event);
        return;
    }

    if (shared)
        layer_next.clRetainEvent(event);
    LINE_PUT(&members, digits, "command", id);
    line_text(&members, state->members);
    commands_add(state, made, event, &members);
    if (asked->blocking)
        commands_collect();
}
