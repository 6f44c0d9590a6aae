#include "layers.h"

#include "options.h"

#include <string.h>

static const struct {
    const char *name, *layers;
} networks[] = {
    {"resnet50",
     "224x224x3:64:k7:s2,56x56x64:64,56x56x64:64:k3,56x56x64:256,56x56x256:64,56x56x256:128,"
     "56x56x128:128:k3:s2,28x28x128:512,56x56x256:512:s2,28x28x512:128,28x28x128:128:k3,"
     "28x28x512:256,28x28x256:256:k3:s2,14x14x256:1024,28x28x512:1024:s2,14x14x1024:256,"
     "14x14x256:256:k3,14x14x1024:512,14x14x512:512:k3:s2,7x7x512:2048,14x14x1024:2048:s2,"
     "7x7x2048:512,7x7x512:512:k3"},
    {"mobilenetv2",
     "224x224x3:32:k3:s2,112x112x32:dw:k3,112x112x32:16,112x112x16:96,112x112x96:dw:k3:s2,"
     "56x56x96:24,56x56x24:144,56x56x144:dw:k3,56x56x144:24,56x56x144:dw:k3:s2,28x28x144:32,"
     "28x28x32:192,28x28x192:dw:k3,28x28x192:32,28x28x192:dw:k3:s2,14x14x192:64,14x14x64:384,"
     "14x14x384:dw:k3,14x14x384:64,14x14x384:96,14x14x96:576,14x14x576:dw:k3,14x14x576:96,"
     "14x14x576:dw:k3:s2,7x7x576:160,7x7x160:960,7x7x960:dw:k3,7x7x960:160,7x7x960:320,"
     "7x7x320:1280"},
    {"yolov8n",
     "640x640x3:16:k3:s2,320x320x16:32:k3:s2,160x160x32:32,160x160x16:16:k3,160x160x48:32,"
     "160x160x32:64:k3:s2,80x80x64:64,80x80x32:32:k3,80x80x128:64,80x80x64:128:k3:s2,"
     "40x40x128:128,40x40x64:64:k3,40x40x256:128,40x40x128:256:k3:s2,20x20x256:256,"
     "20x20x128:128:k3,20x20x384:256,20x20x256:128,20x20x512:256,40x40x384:128,40x40x192:128,"
     "80x80x192:64,80x80x96:64,80x80x64:64:k3:s2,40x40x128:128:k3:s2,80x80x64:64:k3,"
     "40x40x128:64:k3,40x40x64:64,20x20x256:64:k3,20x20x64:64:k3,20x20x64:64,80x80x64:80:k3,"
     "80x80x80:80:k3,80x80x80:80,40x40x128:80:k3,40x40x80:80:k3,40x40x80:80,20x20x256:80:k3,"
     "20x20x80:80:k3,20x20x80:80,4x8400x16:1"},
};

const char *layers_of_network(const char *name) {
    for (size_t i = 0; i < MCL_COUNT(networks); i++)
        if (strcmp(name, networks[i].name) == 0)
            return networks[i].layers;
    return NULL;
}

cl_int layer_parse(const char *text, conv_problem *problem) {
    mcl_conv_weights_desc *w = &problem->weights;
    mcl_conv_args *a = &problem->args;
    static const char letters[] = "ksdg";
    size_t numbers[] = {1, 1, 1, 1}, value;
    char letter[2];
    int at = 0, used = 0;
    if (sscanf(text, "%5zux%5zux%5zu:%n", &a->height, &a->width, &w->in_channels, &at) == 3 && at) {
        if (sscanf(text + at, "%5zu%n", &w->out_channels, &used) != 1 &&
            strncmp(text + at, "dw", 2) == 0)
            numbers[3] = w->out_channels = w->in_channels, used = 2;
        for (at += used; sscanf(text + at, ":%1[ksdg]%4zu%n", letter, &value, &used) == 2;
             at += used)
            numbers[strchr(letters, *letter) - letters] = value;
    }
    if (!w->out_channels || text[at] || !numbers[0])
        return MCL_FAIL(SAMPLE_BAD_USAGE,
                        "\"%s\" is neither a network nor a layer such as 56x56x64:128:k3:s2", text);
    w->kernel_height = w->kernel_width = numbers[0];
    a->stride_y = a->stride_x = numbers[1];
    a->dilation_y = a->dilation_x = numbers[2];
    w->groups = numbers[3];
    a->pad_top = a->pad_left = a->pad_bottom = a->pad_right = (numbers[0] - 1) * numbers[2] / 2;
    a->input.pixel_stride = mcl_size_round_up(w->in_channels, 4);
    a->output.pixel_stride = mcl_size_round_up(w->out_channels, 4);
    return CL_SUCCESS;
}
