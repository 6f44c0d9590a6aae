/* Builds what malicl::frame chooses for the device, so that CI can look for spills. A plan takes
 * ten seconds under emulation, so the Malis share out the commonest plans and those that need the
 * most registers. `frame_defaults all` adds each way of storing samples, with every filter. */
#include <malicl/frame.h>

#include <string.h>

#define PICTURE .type = MCL_U8, .layout = MCL_FRAME_NHWC
#define NETWORK .output = MCL_FRAME_TO_RGBA, .layout = MCL_FRAME_NHWC

static const struct {
    const char *models; /* that get this plan in a short run */
    bool images;
    mcl_frame_plan_desc desc;
} plans[] = {
    {"T860 G610", false, {MCL_FRAME_NV12, NETWORK, .type = MCL_F16}},
    {"G52 G57", true, {.format = MCL_FRAME_NV12}},
    {"T860", false, {MCL_FRAME_I420, MCL_FRAME_BICUBIC, .output = MCL_FRAME_TO_NV12}},
    {"G610", false, {MCL_FRAME_I420, MCL_FRAME_BICUBIC, NETWORK}},
    {"G720", false, {MCL_FRAME_RGBA, MCL_FRAME_ANTIALIASED, MCL_FRAME_TO_RGBA, PICTURE}},
    {"G720", false, {MCL_FRAME_NV15, .type = MCL_I8, .layout = MCL_FRAME_NHWC, .scale = 1}},
};

static cl_int build(mcl_runtime *rt, const mcl_frame_plan_desc *desc, bool images) {
    mcl_frame_plan *plan;
    /* Arm's driver lays images over buffers. Mesa does not, but can compile those kernels. */
    rt->device.image_from_buffer = images;
    MCL_TRY(mcl_frame_plan_create(rt, desc, &plan));
    mcl_frame_plan_destroy(plan);
    return CL_SUCCESS;
}

static cl_int build_all(mcl_runtime *rt) {
    static const mcl_frame_format formats[] = {
        MCL_FRAME_NV12, MCL_FRAME_I420, MCL_FRAME_I411, MCL_FRAME_YUYV, MCL_FRAME_P010,
        MCL_FRAME_NV15, MCL_FRAME_I010, MCL_FRAME_GREY, MCL_FRAME_RGB,  MCL_FRAME_RGBA};
    size_t turn = 0;
    for (size_t i = 0; i < MCL_COUNT(formats); i++) {
        for (mcl_frame_filter filter = 0; filter <= MCL_FRAME_BICUBIC; filter++) {
            mcl_frame_plan_desc desc =
                plans[turn++ % (MCL_COUNT(plans) - 1) + 1].desc; /* an odd cycle */
            desc.format = formats[i];
            desc.filter = filter;
            MCL_TRY(build(rt, &desc, true));
        }
    }
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    mcl_runtime *rt;
    cl_int status = mcl_runtime_create(&(mcl_runtime_desc){.no_cache = true}, &rt);
    for (size_t i = 0; status == CL_SUCCESS && i < MCL_COUNT(plans); i++)
        if (strstr(plans[i].models, mcl_device_model_of(&rt->device)->model))
            status = build(rt, &plans[i].desc, plans[i].images);
    if (status == CL_SUCCESS && argc > 1 && strcmp(argv[1], "all") == 0)
        status = build_all(rt);
    if (status != CL_SUCCESS)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return status != CL_SUCCESS;
}
