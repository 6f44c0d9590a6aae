/* Finds what each name in a model refers to, and an order in which its nodes can run. */
#include "operators/operator.h"

#include <stdlib.h>
#include <string.h>

static int by_name(const void *a, const void *b) {
    return strcmp(((const net_value *)a)->name, ((const net_value *)b)->name);
}

static net_value *find(const net_loader *l, const char *name) {
    const net_model *m = l->model;
    net_value *value =
        bsearch(&(net_value){.name = name}, m->values, m->value_count, sizeof *value, by_name);
    NET_NEED(l->g, value, "the tensor \"%.200s\" is used, but nothing makes it", name);
    return value;
}

/* IR 3 lists the initializers as inputs too, and later versions may. They count as constants. */
static void gather_values(net_loader *l, const MaliclOnnx__Graph *graph) {
    net_model *m = l->model;
    size_t room = graph->n_inputs + graph->n_initializers, count = 0;
    for (size_t i = 0; i < graph->n_nodes; i++)
        room += graph->nodes[i]->n_outputs;
    if (graph->n_nodes > MCL_NET_MAX_NODES || room + graph->n_outputs > 8 * MCL_NET_MAX_NODES)
        mcl_net_fail(l->g, MCL_ERROR_TOO_LARGE, "it is past the limit of %d nodes and %d tensors",
                     MCL_NET_MAX_NODES, 8 * MCL_NET_MAX_NODES);
    net_value *values = m->values = mcl_net_keep(l, room, sizeof *values);
    for (size_t i = 0; i < graph->n_inputs; i++)
        values[count++] = (net_value){graph->inputs[i]->name, .varies = true, .sized = true};
    for (size_t i = 0; i < graph->n_initializers; i++)
        values[count++] =
            (net_value){graph->initializers[i]->name, .source = graph->initializers[i]};
    for (size_t i = 0; i < graph->n_nodes; i++)
        for (size_t j = 0; j < graph->nodes[i]->n_outputs; j++)
            if (*graph->nodes[i]->outputs[j])
                values[count++] = (net_value){.name = graph->nodes[i]->outputs[j]};
    qsort(values, count, sizeof *values, by_name);
    for (size_t i = 0; i < count; i++) {
        net_value *last = m->value_count ? &values[m->value_count - 1] : NULL;
        if (!last || by_name(last, &values[i]) != 0) {
            values[m->value_count++] = values[i];
            continue;
        }
        NET_NEED(l->g, (last->source && values[i].varies) || (last->varies && values[i].source),
                 "two tensors have the name \"%.200s\"", last->name);
        *last = last->source ? *last : values[i];
    }
}

static net_value **find_all(const net_loader *l, char *const *names, size_t count) {
    net_value **values = mcl_net_keep(l, mcl_size_max(count, NET_MOST_INPUTS), sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = *names[i] ? find(l, names[i]) : NULL;
    return values;
}

/* A type that malicl lacks is left as MCL_I32, for mcl_net_check_support to name. People add
 * outputs by their names alone, and those are float32. */
static mcl_net_port describe_port(const net_loader *l, const MaliclOnnx__Port *proto) {
    const MaliclOnnx__TensorType *type = proto->type ? proto->type->tensor : NULL;
    const net_type element = type ? (net_type)type->type : proto->type ? 0 : NET_FLOAT;
    mcl_net_port port = {proto->name,
                         element == NET_FLOAT   ? MCL_F32
                         : element == NET_HALF  ? MCL_F16
                         : element == NET_UINT8 ? MCL_U8
                                                : MCL_I32,
                         .rank = -1, .last_operator = ""};
    if (!type || !type->shape)
        return port;
    if (type->shape->n_sizes > RANKS)
        mcl_net_fail(l->g, MCL_ERROR_TOO_LARGE, "\"%.200s\" is past the limit of %d axes",
                     proto->name, RANKS);
    port.rank = (int)type->shape->n_sizes;
    for (int i = 0; i < port.rank; i++) {
        const MaliclOnnx__Size *size = type->shape->sizes[i];
        port.shape[i] = size->has_value && size->value >= 0 ? size->value : -1;
        port.size_names[i] = port.shape[i] < 0 && size->name && *size->name ? size->name : NULL;
    }
    return port;
}

static void link_ports(net_loader *l, const MaliclOnnx__Graph *graph) {
    net_model *m = l->model;
    NET_NEED(l->g, graph->n_outputs, "its graph has no outputs");
    m->inputs = mcl_net_keep(l, graph->n_inputs + graph->n_outputs, sizeof *m->inputs);
    m->input_values = mcl_net_keep(l, graph->n_inputs + graph->n_outputs, sizeof *m->input_values);
    m->outputs = m->inputs + graph->n_inputs;
    m->output_values = m->input_values + graph->n_inputs;
    for (size_t i = 0; i < graph->n_inputs; i++) {
        m->input_values[m->input_count] = find(l, graph->inputs[i]->name);
        if (!m->input_values[m->input_count]->source)
            m->inputs[m->input_count++] = describe_port(l, graph->inputs[i]);
    }
    for (size_t i = 0; i < graph->n_outputs; i++, m->output_count++) {
        m->output_values[i] = find(l, graph->outputs[i]->name);
        m->output_values[i]->readers++;
        m->outputs[i] = describe_port(l, graph->outputs[i]);
    }
}

/* A node on the way from an output, and the next of its inputs to look at. */
typedef struct visit {
    size_t next;
    bool open, closed;
    const net_node *caller;
} visit;

/* Appends a node after all that it needs. A model that is in order stays so. */
static void append_sorted(net_loader *l, const net_node *nodes, visit *visits,
                          const net_node *node) {
    while (node) {
        visit *v = &visits[node - nodes];
        v->open = true;
        if (v->next == node->in_count) {
            l->model->nodes[l->model->node_count++] = *node;
            v->closed = true;
            node = v->caller;
            continue;
        }
        const net_value *input = node->in[v->next++];
        visit *other = input && input->maker ? &visits[input->maker - nodes] : NULL;
        if (other && !other->closed) {
            NET_NEED(l->g, !other->open, "the graph has a cycle through the tensor \"%.200s\"",
                     input->name);
            other->caller = node;
            node = input->maker;
        }
    }
}

static const char *name_of(const net_loader *l, const MaliclOnnx__Node *proto) {
    const char *given = *proto->name || !proto->n_outputs ? proto->name : proto->outputs[0];
    const size_t size = strlen(given) + 1;
    return mcl_net_plain(memcpy(mcl_net_keep(l, size, 1), given, size));
}

static void count_readers(net_model *m) {
    for (size_t n = m->node_count; n-- > 0;) {
        net_node *node = &m->nodes[n];
        node->done = true;
        for (size_t i = 0; i < node->out_count; i++) {
            if (node->out[i]) {
                node->out[i]->maker = node;
                node->done &= !node->out[i]->readers;
            }
        }
        for (size_t i = 0; !node->done && i < node->in_count; i++) {
            if (node->in[i]) {
                node->in[i]->readers++;
                node->in[i]->reader = node;
            }
        }
    }
}

static void find_last_operators(const net_loader *l) {
    static const char *const movers[] = {"Cast",    "Dropout", "Flatten",   "Identity",
                                         "Reshape", "Squeeze", "Transpose", "Unsqueeze"};
    const net_model *m = l->model;
    const char **last = mcl_net_alloc(l->g, m->value_count, sizeof *last);
    for (const net_node *node = m->nodes; node < m->nodes + m->node_count; node++) {
        const char *type = node->proto->type;
        for (size_t i = 0; i < MCL_COUNT(movers) && node->in[0]; i++)
            if (strcmp(node->proto->type, movers[i]) == 0)
                type = last[node->in[0] - m->values];
        for (size_t i = 0; i < node->out_count; i++)
            if (node->out[i])
                last[node->out[i] - m->values] = type;
    }
    for (size_t i = 0; i < m->output_count; i++) {
        const char *type = last[m->output_values[i] - m->values];
        m->outputs[i].last_operator = type ? type : "";
    }
}

void mcl_net_link(net_loader *l) {
    const MaliclOnnx__Graph *graph = l->model->proto->graph;
    gather_values(l, graph);
    link_ports(l, graph);
    net_node *nodes = mcl_net_alloc(l->g, graph->n_nodes, sizeof *nodes);
    for (size_t i = 0; i < graph->n_nodes; i++) {
        MaliclOnnx__Node *proto = graph->nodes[i];
        nodes[i] = (net_node){proto,
                              name_of(l, proto),
                              mcl_net_find_operator(proto),
                              find_all(l, proto->inputs, proto->n_inputs),
                              find_all(l, proto->outputs, proto->n_outputs),
                              proto->n_inputs,
                              proto->n_outputs,
                              .done = false};
        for (size_t j = 0; j < proto->n_outputs; j++)
            if (nodes[i].out[j])
                nodes[i].out[j]->maker = &nodes[i];
    }
    visit *visits = mcl_net_alloc(l->g, graph->n_nodes, sizeof *visits);
    l->model->nodes = mcl_net_keep(l, graph->n_nodes, sizeof *nodes);
    for (size_t i = 0; i < graph->n_nodes; i++)
        if (!visits[i].closed)
            append_sorted(l, nodes, visits, &nodes[i]);
    count_readers(l->model);
    find_last_operators(l);
}
