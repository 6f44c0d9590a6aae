/* A node's call, and its attributes. */
#include "operator.h"

#include <inttypes.h>
#include <math.h>

/* ONNX's numbers for the kinds of attribute. */
enum {
    REAL = 1,
    WHOLE = 2,
    TEXT = 3,
    REALS = 6,
    WHOLES = 7
};

net_call mcl_net_call_of(net_graph *g, const net_model *model, net_node *node) {
    g->layer = node->name;
    g->kind = node->op->name;
    return (net_call){
        g,
        node,
        model->opset,
        node->op->code,
        mcl_net_alloc(g, mcl_size_max(node->in_count, NET_MOST_INPUTS), sizeof(net_tensor *)),
        mcl_net_alloc(g, node->out_count, sizeof(net_tensor *))};
}

void mcl_net_lower(const net_call *c) {
    c->out[0] = c->node->op->lower(c);
}

const MaliclOnnx__Attribute *mcl_net_attribute(const net_node *node, const char *name) {
    const MaliclOnnx__Node *proto = node->proto;
    for (size_t i = 0; name && i < proto->n_attributes; i++)
        if (strcmp(proto->attributes[i]->name, name) == 0)
            return proto->attributes[i];
    return NULL;
}

static const MaliclOnnx__Attribute *find_of_kind(const net_call *c, const char *name, int kind) {
    const MaliclOnnx__Attribute *attribute = mcl_net_attribute(c->node, name);
    NET_NEED(c->g, !attribute || attribute->kind == kind, "its attribute %s is of the wrong kind",
             name);
    return attribute;
}

static int64_t held(double value) {
    return (int64_t)fmin(fmax(value, -0x1p31), 0x1p31);
}

int64_t mcl_net_whole_of(const net_call *c, const char *name, int64_t otherwise) {
    const MaliclOnnx__Attribute *attribute = find_of_kind(c, name, WHOLE);
    return attribute ? held((double)attribute->whole) : otherwise;
}

float mcl_net_real_of(const net_call *c, const char *name, float otherwise) {
    const MaliclOnnx__Attribute *attribute = find_of_kind(c, name, REAL);
    return attribute ? attribute->real : otherwise;
}

bool mcl_net_text_is(const net_call *c, const char *name, const char *otherwise, const char *text) {
    const MaliclOnnx__Attribute *attribute = find_of_kind(c, name, TEXT);
    return strcmp(attribute ? attribute->text : otherwise, text) == 0;
}

net_tensor *mcl_net_operand(const net_call *c, const char *name, int index) {
    const MaliclOnnx__Attribute *a = mcl_net_attribute(c->node, name);
    if (!a) {
        net_tensor *input = index < 0 ? NULL : c->in[index];
        NET_SUPPORT(c->g, !input || input->data, "its input %d is not a constant", index);
        return input;
    }
    const bool list = a->kind == REALS || a->kind == WHOLES,
               real = a->kind == REAL || a->kind == REALS;
    NET_NEED(c->g, list || real || a->kind == WHOLE, "its attribute %s is of the wrong kind", name);
    const int64_t count = !list ? 1 : (int64_t)(real ? a->n_reals : a->n_wholes);
    net_tensor *numbers =
        mcl_net_constant(c->g, real ? NET_FLOAT : NET_INT64, (net_shape){list, {count}});
    for (int64_t i = 0; i < count; i++)
        mcl_net_set(numbers, i,
                    real ? (double)(list ? a->reals[i] : a->real)
                         : (double)(list ? a->wholes[i] : a->whole));
    return numbers;
}

net_list mcl_net_list(const net_call *c, const char *name, int index) {
    const net_tensor *numbers = mcl_net_operand(c, name, index);
    const int64_t count = numbers ? mcl_net_count(&numbers->shape) : 0;
    mcl_net_spend(c->g, count);
    const net_list list = {(size_t)count, mcl_net_alloc(c->g, (size_t)count, sizeof(int64_t)),
                           numbers != NULL};
    for (int64_t i = 0; i < count; i++)
        list.values[i] = held(mcl_net_number(numbers, i));
    return list;
}

double mcl_net_setting(const net_call *c, const char *name, int index, double otherwise) {
    const net_tensor *number = mcl_net_operand(c, name, index);
    return number && mcl_net_count(&number->shape) ? mcl_net_number(number, 0) : otherwise;
}

void mcl_net_fill(const net_call *c, const char *name, int count, int64_t least, int64_t *values) {
    const net_list list = mcl_net_list(c, name, -1);
    NET_NEED(c->g, !list.count || list.count == (size_t)count,
             "its attribute %s has %zu numbers, and needs %d", name, list.count, count);
    for (int i = 0; i < count; i++) {
        values[i] = list.count ? list.values[i] : least;
        NET_NEED(c->g, values[i] >= least && values[i] <= (int64_t)MCL_CONV_MAX_SIDE,
                 "its attribute %s has the value %" PRId64 ", which is not from %" PRId64 " to %zu",
                 name, values[i], least, MCL_CONV_MAX_SIDE);
    }
}

net_shape mcl_net_shape_from(const net_call *c, int index) {
    const net_list list = mcl_net_list(c, NULL, index);
    net_shape shape = {0};
    for (size_t i = 0; i < list.count; i++)
        mcl_net_push(c->g, &shape, list.values[i]);
    return shape;
}

int64_t mcl_net_place_within(int64_t place, int64_t size, int64_t least, int64_t most) {
    place += place < 0 ? size : 0;
    return place > most ? most : place < least ? least : place;
}

int mcl_net_axis(const net_call *c, int64_t axis, int rank) {
    NET_NEED(c->g, axis >= -rank && axis < rank, "a tensor of rank %d has no axis %" PRId64, rank,
             axis);
    return (int)(axis < 0 ? axis + rank : axis);
}

unsigned mcl_net_axis_set(const net_call *c, net_list axes, int rank) {
    unsigned set = 0;
    for (size_t i = 0; i < axes.count; i++) {
        const unsigned bit = 1U << mcl_net_axis(c, axes.values[i], rank);
        NET_NEED(c->g, !(set & bit), "it names axis %" PRId64 " twice", axes.values[i]);
        set |= bit;
    }
    return set;
}
