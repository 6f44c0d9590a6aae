#define _GNU_SOURCE
#include "tiny_model.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A protobuf message. The field numbers below are those of routines/net/proto/model.proto. */
typedef struct message {
    size_t size;
    uint8_t bytes[4096];
} message;

static void put_varint(message *m, uint64_t value) {
    for (; value > 127; value >>= 7)
        m->bytes[m->size++] = (uint8_t)(value | 128);
    m->bytes[m->size++] = (uint8_t)value;
}

static void put_number(message *m, unsigned field, long value) {
    put_varint(m, field << 3);
    put_varint(m, (uint64_t)value);
}

static void put_bytes(message *m, unsigned field, const void *bytes, size_t size) {
    put_varint(m, field << 3 | 2);
    put_varint(m, size);
    memcpy(m->bytes + m->size, bytes, size);
    m->size += size;
}

#define PUT_TEXT(m, field, text) put_bytes(m, field, text, strlen(text))
#define PUT(m, field, part) put_bytes(m, field, (part).bytes, (part).size)
#define EACH_WORD(word, rest, marks) for (char *(word); ((word) = strtok_r(NULL, marks, rest));)

static void put_port(message *graph, bool input, char **rest) {
    message port = {0}, type = {0}, tensor = {0}, shape = {0};
    const char *name = strtok_r(NULL, " ", rest);
    EACH_WORD(word, rest, " ") {
        message size = {0};
        put_number(&size, 1, *word == '?' ? -1 : strtol(word, NULL, 10));
        PUT(&shape, 1, size);
    }
    put_number(&tensor, 1, 1);
    if (input)
        PUT(&tensor, 2, shape);
    PUT(&type, 1, tensor);
    PUT_TEXT(&port, 1, name);
    PUT(&port, 2, type);
    PUT(graph, input ? 11 : 12, port);
}

float tiny_weight(size_t index) {
    return (float)(index * 7 % 11) / 8 - 0.5F;
}

static void put_weights(message *graph, char **rest) {
    message tensor = {0};
    float values[512];
    size_t count = 1;
    const char *name = strtok_r(NULL, " ", rest);
    const float scale = strtof(strtok_r(NULL, " ", rest), NULL);
    EACH_WORD(word, rest, " ") {
        put_number(&tensor, 1, strtol(word, NULL, 10));
        count *= strtoul(word, NULL, 10);
    }
    for (size_t i = 0; i < count; i++)
        values[i] = scale * tiny_weight(i);
    put_number(&tensor, 2, 1);
    PUT_TEXT(&tensor, 8, name);
    put_bytes(&tensor, 9, values, count * sizeof *values);
    PUT(graph, 5, tensor);
}

static void put_node(message *graph, const char *type, char **rest) {
    message node = {0};
    unsigned field = 1;
    PUT_TEXT(&node, 4, type);
    EACH_WORD(word, rest, " ") {
        if (*word == '>') {
            field = 2;
        } else if (strchr(word, '=')) {
            message attribute = {0};
            char *list;
            const char *name = strtok_r(word, "=", &list);
            PUT_TEXT(&attribute, 1, name);
            put_number(&attribute, 20, 7);
            EACH_WORD(number, &list, ",")
            put_number(&attribute, 8, strtol(number, NULL, 10));
            PUT(&node, 5, attribute);
        } else {
            PUT_TEXT(&node, field, word);
        }
    }
    PUT(graph, 1, node);
}

cl_int tiny_model_load(mcl_runtime *rt, const char *text, mcl_net_precision precision,
                       mcl_net **net) {
    message model = {0}, graph = {0}, opset = {0};
    char copy[1024], *lines = copy, *rest;
    snprintf(copy, sizeof copy, "%s", text);
    EACH_WORD(line, &lines, "\n") {
        const char *kind = strtok_r(line, " ", &rest);
        if (strcmp(kind, "input") == 0 || strcmp(kind, "output") == 0)
            put_port(&graph, *kind == 'i', &rest);
        else if (strcmp(kind, "weights") == 0)
            put_weights(&graph, &rest);
        else
            put_node(&graph, kind, &rest);
    }
    put_number(&opset, 2, 17);
    PUT(&model, 7, graph);
    PUT(&model, 8, opset);
    const mcl_net_desc desc = {
        .data = model.bytes, .size = model.size, .precision = precision, .no_tuning = true};
    return mcl_net_load(rt, &desc, net);
}

cl_int tiny_plan(mcl_net *net, size_t height, size_t width, bool pixels, mcl_net_plan **plan) {
    const mcl_net_input input = {.rank = 4, .shape = {2, 3, height, width}, .pixels = pixels};
    return mcl_net_plan_create(net, &(mcl_net_plan_desc){&input, 1}, plan);
}

float tiny_input(size_t index, unsigned seed) {
    return (float)((index * index + (index + 1) * 37 * seed) % 256) / 255;
}

cl_int tiny_fill(mcl_runtime *rt, cl_mem input, unsigned seed) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, input, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < mapping.size / sizeof(float); i++)
        ((float *)mapping.data)[i] = tiny_input(i, seed);
    return mcl_unmap(rt, &mapping);
}

cl_int tiny_check(mcl_runtime *rt, const mcl_net_plan *plan, const cl_mem *outputs, unsigned seed) {
    const mcl_net_tensor *own = mcl_net_plan_info_of(plan)->outputs;
    const size_t pixels = own[1].shape[2] * own[1].shape[3];
    mcl_mapping means, map;
    bool right = true;
    MCL_TRY(mcl_map(rt, outputs ? outputs[0] : own[0].buffer, CL_MAP_READ, &means));
    MCL_TRY(mcl_map(rt, outputs ? outputs[1] : own[1].buffer, CL_MAP_READ, &map));
    for (size_t plane = 0; plane < 2 * 5; plane++) {
        double total = 0;
        for (size_t p = 0; p < pixels; p++) {
            double sum = 0;
            for (size_t c = 0; c < 3; c++)
                sum += tiny_weight(plane % 5 * 3 + c) *
                       tiny_input((plane / 5 * 3 + c) * pixels + p, seed);
            total += fmax(sum, 0);
            right &= fabs(((float *)map.data)[plane * pixels + p] - fmax(sum, 0)) < 2e-3;
        }
        right &= fabs(((float *)means.data)[plane] - total / (double)pixels) < 2e-3;
    }
    MCL_TRY(mcl_unmap(rt, &means));
    MCL_TRY(mcl_unmap(rt, &map));
    return right ? CL_SUCCESS : MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the outputs are wrong");
}
