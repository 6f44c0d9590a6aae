#include "description.h"

#include "element.h"

#include <string.h>

enum {
    MAX_BYTES_SHOWN = 128, /* the largest vector */
    TEXT_SIZE = 640
};

void describe_sizes(report *out, const char *key, const size_t sizes[3], cl_uint count) {
    char text[80] = "";
    for (size_t d = 0, used = 0; d < count; d++)
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%zu", d ? "," : "", sizes[d]);
    report_text(out, key, "%s", sizes[0] || strcmp(key, "local") != 0 ? text : "auto");
}

void describe_replay(report *out, const mcl_runtime *rt, const mcl_capture *capture) {
    char device[512];
    report_text(out, "kernel", "%s", capture->kernel);
    report_text(out, "device", "%s", mcl_device_describe(&rt->device, device, sizeof device));
    if (out->json && *rt->device.choose_as.model)
        report_text(out, "choose_as", "%s", rt->device.choose_as.model);
    report_text(out, "captured_on", "%s", capture->device.name);
    report_text(out, "clock", "%s", mcl_clock_name(mcl_runtime_clock(rt)));
}

void describe_captured_time(report *out, const char *key, const mcl_capture *capture) {
    if (capture->kernel_ms <= 0)
        return;
    if (out->json)
        report_number(out, key, capture->kernel_ms);
    report_text(out, "captured_run", "a single run, perhaps cold, took %.4g ms: it is no baseline",
                capture->kernel_ms);
}

/* As numbers if its type is built in, or else as bytes. */
static void describe_value(report *out, const mcl_capture_arg *arg) {
    mcl_element element = mcl_element_of_name(arg->type);
    if (element.size * (element.lanes == 3 ? 4 : element.lanes) != arg->size)
        element = mcl_element_of_name("");
    const size_t count = element.class ? element.lanes : mcl_size_min(arg->size, MAX_BYTES_SHOWN);
    char text[TEXT_SIZE + 8] = "";
    for (size_t i = 0, used = 0; i < count && used < TEXT_SIZE; i++)
        used += (size_t)snprintf(
            text + used, sizeof text - used, "%s%s", i ? " " : "",
            mcl_element_print(element, (const char *)arg->value + i * element.size).text);
    report_text(out, "value", "%s%s", text, arg->size > MAX_BYTES_SHOWN ? " ..." : "");
}

static void describe_sampler(report *out, const mcl_capture_arg *arg) {
    static const char *const modes[] = {"none", "clamp to edge", "clamp", "repeat",
                                        "mirrored repeat"};
    const size_t mode = arg->sampler.addressing_mode - (cl_addressing_mode)CL_ADDRESS_NONE;
    report_bool(out, "normalized", arg->sampler.normalized_coordinates);
    report_text(out, "addressing", "%s", mode < MCL_COUNT(modes) ? modes[mode] : "unknown");
    report_text(out, "filter", "%s",
                arg->sampler.filter_mode == CL_FILTER_LINEAR ? "linear" : "nearest");
}

static void describe_arg(report *out, const mcl_capture *capture, const mcl_capture_arg *arg) {
    static const char *const kinds[] = {"value", "local", "sampler", "null", "buffer", "image"};
    report_row(out);
    report_text(out, "name", "%s", arg->name);
    report_text(out, "type", "%s", arg->type);
    report_text(out, "kind", "%s", kinds[arg->kind]);
    if (arg->kind == MCL_CAPTURE_ARG_VALUE)
        describe_value(out, arg);
    else if (arg->kind == MCL_CAPTURE_ARG_SAMPLER)
        describe_sampler(out, arg);
    else if (arg->kind != MCL_CAPTURE_ARG_NULL_BUFFER)
        report_count(out, "bytes", arg->size);
    if (mcl_capture_arg_is_memory(arg)) {
        report_count(out, "block", arg->block);
        report_count(out, "offset", arg->offset);
        report_bool(out, "changed", capture->blocks[arg->block].changed);
    }
    if (arg->kind == MCL_CAPTURE_ARG_IMAGE)
        report_text(out, "image", "%zux%zu %s %s", arg->image.width, arg->image.height,
                    mcl_channel_order_name(arg->image.format.image_channel_order),
                    mcl_channel_type_name(arg->image.format.image_channel_data_type));
}

void describe_capture(report *out, const mcl_capture *capture) {
    report_text(out, "kernel", "%s", capture->kernel);
    report_text(out, "device", "%s", capture->device.name);
    report_text(out, "vendor", "%s", capture->device.vendor);
    report_text(out, "platform", "%s", capture->device.platform_name);
    report_text(out, "device_version", "%s", capture->device.device_version);
    report_text(out, "driver_version", "%s", capture->device.driver_version);
    report_text(out, "options", "%s", capture->options);
    report_count(out, "source_bytes", capture->source ? strlen(capture->source) : 0);
    report_count(out, "binary_bytes", capture->binary_size);
    describe_sizes(out, "offset", capture->offset, capture->dimensions);
    describe_sizes(out, "global", capture->global, capture->dimensions);
    describe_sizes(out, "local", capture->local, capture->dimensions);
    report_text(out, "status", "%s", mcl_error_name(capture->status));
    describe_captured_time(out, "kernel_ms", capture);

    report_list_begin(out, "arguments");
    for (size_t i = 0; i < capture->arg_count; i++)
        describe_arg(out, capture, &capture->args[i]);
    report_list_end(out);
    if (capture->limit_count == 0 && !out->json)
        return;
    report_list_begin(out, "limits");
    for (size_t i = 0; i < capture->limit_count; i++) {
        report_row(out);
        report_text(out, "limit", "%s", capture->limits[i]);
    }
    report_list_end(out);
}
