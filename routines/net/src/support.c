/* Lists all that a model uses and malicl lacks, in one message. */
#define _GNU_SOURCE
#include "operators/operator.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>

typedef struct lack_list {
    char text[6400]; /* each entry ends with "; " */
    bool cut;
} lack_list;

MCL_PRINTF(2, 3) static void add_lack(lack_list *list, const char *format, ...) {
    char entry[256];
    va_list args;
    va_start(args, format);
    vsnprintf(entry, sizeof entry - 2, format, args);
    va_end(args);
    memcpy(strchr(entry, '\0'), "; ", 3);
    for (const char *at = list->text; (at = strstr(at, entry)); at++)
        if (at == list->text || (at > list->text + 1 && at[-2] == ';'))
            return;
    const size_t used = strlen(list->text), size = strlen(entry) + 1;
    list->cut |= used + size > sizeof list->text;
    if (!list->cut)
        memcpy(list->text + used, entry, size);
}

/* Finds `word` in a list whose words end at one of `marks`, and returns what follows it. */
static const char *find_word(const char *list, const char *word, char separator,
                             const char *marks) {
    const size_t length = strlen(word);
    for (const char *at = list; length; at++) {
        if (strcspn(at, marks) == length && strncmp(at, word, length) == 0)
            return at + length;
        at += strcspn(at, (char[]){separator, ' ', '\0'});
        if (*at != separator)
            break;
    }
    return NULL;
}

static void check_tensor(lack_list *list, const MaliclOnnx__Tensor *tensor) {
    if (tensor && !mcl_net_type_size((net_type)tensor->type))
        add_lack(list, "constants of ONNX's type %d", tensor->type);
}

static void check_attribute(lack_list *list, const net_operator *op,
                            const MaliclOnnx__Attribute *attribute) {
    const char *rest = find_word(op->attributes ? op->attributes : "", attribute->name, ' ', "= ");
    char number[24];
    snprintf(number, sizeof number, "%" PRId64, attribute->whole);
    const char *value = attribute->has_whole || !*attribute->text ? number : attribute->text;
    check_tensor(list, attribute->tensor);
    if (!rest)
        add_lack(list, "%s with the attribute %.60s", op->name, attribute->name);
    else if (*rest == '=' && !find_word(rest + 1, value, '|', "| "))
        add_lack(list, "%s with %s=%.60s", op->name, attribute->name, value);
}

/* What depends on a node's operands as well as on its attributes. */
static void check_use(lack_list *list, const net_node *node) {
    const net_operator *op = node->op;
    const MaliclOnnx__Attribute *to = mcl_net_attribute(node, "to");
    const MaliclOnnx__Attribute *window = mcl_net_attribute(node, "kernel_shape");
    const MaliclOnnx__Tensor *weights = node->in[1] ? node->in[1]->source : NULL;
    if (to && node->in[0] && node->in[0]->varies && !net_is_real((net_type)to->whole))
        add_lack(list, "%s of a computed tensor to ONNX's type %" PRId64, op->name, to->whole);
    if (op->weights && op->weights != NET_MATRIX &&
        ((window && window->n_wholes > 2) || (weights && weights->n_dims > 4)))
        add_lack(list, "%s along more than two axes", op->name);
    for (size_t i = 0; i < node->in_count; i++) {
        const net_value *in = node->in[i];
        check_tensor(list, in ? in->source : NULL);
        if (in && i < NET_MOST_INPUTS && op->fixed >> i & 1 &&
            (op->weights ? in->sized : in->varies))
            add_lack(list, "%s whose input %zu is not a constant", op->name, i);
    }
}

static void check_node(lack_list *list, const net_model *m, const net_node *node) {
    const net_operator *op = node->op;
    for (size_t i = 0; i < node->proto->n_attributes; i++)
        check_attribute(list, op, node->proto->attributes[i]);
    if (m->opset < op->since)
        add_lack(list, "%s before opset %d", op->name, op->since);
    for (size_t i = 1; i < node->out_count && !op->many_outputs; i++)
        if (node->out[i] && node->out[i]->readers)
            add_lack(list, "%s with more than one output", op->name);
    check_use(list, node);
}

static void trace_dependence(const net_node *node) {
    bool varies = false, sized = false;
    for (size_t i = 0; i < node->in_count; i++) {
        varies |= node->in[i] && node->in[i]->varies &&
                  !(node->op && node->op->shapes_only >> (i != 0) & 1);
        sized |= node->in[i] && node->in[i]->sized;
    }
    for (size_t i = 0; i < node->out_count; i++)
        if (node->out[i])
            node->out[i]->varies = varies && node->op, node->out[i]->sized = sized && node->op;
}

static void check_inputs_are_there(net_graph *g, const net_node *node) {
    const net_operator *op = node->op;
    const size_t needed = op->most_inputs ? op->least_inputs : mcl_size_max(node->in_count, 1);
    g->layer = node->name, g->kind = op->name;
    NET_NEED(g, !op->most_inputs || node->in_count <= op->most_inputs, "it has too many inputs");
    NET_NEED(g, node->proto->n_attributes <= 16, "it repeats its attributes");
    for (size_t i = 0; i < needed; i++)
        NET_NEED(g, node->in[i], "its input %zu is missing", i);
    g->layer = NULL;
}

void mcl_net_check_support(net_loader *l) {
    const net_model *m = l->model;
    lack_list list = {.cut = false};
    bool quantised = false;
    for (const net_node *node = m->nodes; node < m->nodes + m->node_count; node++) {
        const char *type = node->proto->type, *domain = node->proto->domain;
        trace_dependence(node);
        if (!node->done && node->op)
            check_node(&list, m, node);
        if (node->done || node->op)
            continue;
        quantised |=
            strcasestr(type, "Quantize") || strstr(type, "QLinear") || strstr(type, "Integer");
        add_lack(&list, "%.60s%s%.60s", net_is_standard(domain) ? "" : domain,
                 net_is_standard(domain) ? "" : ".", type);
    }
    for (size_t i = 0; i < m->input_count; i++)
        if (m->inputs[i].type == MCL_I32)
            add_lack(&list,
                     "the type of the input \"%.100s\", which is not float32, float16 or uint8",
                     m->inputs[i].name);
    for (size_t i = 0; i < m->output_count; i++) {
        check_tensor(&list, m->output_values[i]->source);
        if (m->outputs[i].type > MCL_F16)
            add_lack(&list, "the type of the output \"%.100s\", which is not float32 or float16",
                     m->outputs[i].name);
    }
    NET_SUPPORT(l->g, !*list.text, "%smalicl does not support: %.*s%s",
                quantised ? "it is a quantised model, so export it in float32 or float16 instead. "
                          : "",
                (int)strlen(list.text) - 2, list.text,
                list.cut ? "; and more than one message can hold" : "");
    NET_NEED(l->g, m->opset > 0, "it does not say which of the standard's opsets it follows");
    for (const net_node *node = m->nodes; node < m->nodes + m->node_count; node++)
        if (!node->done)
            check_inputs_are_there(l->g, node);
}
