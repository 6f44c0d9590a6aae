/* From a file to a model: parse, link, check, fold the constants, and pack the layers. */
#define _GNU_SOURCE
#include "operators/operator.h"

#include <stdlib.h>
#include <string.h>

void *mcl_net_keep(const net_loader *l, size_t count, size_t size) {
    return mcl_net_got(l->g, mcl_scope_alloc(l->scope, count, size));
}

void mcl_net_let_go(net_value *value) {
    if (value && --value->readers == 0) {
        free((void *)value->constant.data);
        value->constant.data = NULL;
    }
}

static void release_model(void *object) {
    net_model *model = object;
    for (size_t i = 0; i < model->value_count; i++)
        free((void *)model->values[i].constant.data);
    for (size_t i = 0; i < model->node_count; i++)
        free((void *)model->nodes[i].value.data);
    malicl_onnx__model__free_unpacked(model->proto, NULL);
}

/* Two bytes of a file can ask for a message of two hundred, so parsing has a budget. */
static void *allocate_within(void *budget, size_t size) {
    size_t *left = budget;
    *left = size + 16 < *left ? *left - size - 16 : 0;
    return *left ? mcl_prefer_huge_pages(malloc(size), size) : NULL;
}

static void release(void *budget, void *memory) {
    (void)budget;
    free(memory);
}

static void parse(net_loader *l) {
    static const char pointer[] = "version https://git-lfs";
    net_graph *g = l->g;
    char *file = NULL;
    size_t size = l->desc->size;
    const cl_int status =
        l->desc->path ? mcl_file_read(g->scope, l->desc->path, MCL_NET_MAX_FILE_SIZE, &file, &size)
                      : CL_SUCCESS;
    if (status != CL_SUCCESS)
        g->status = status, longjmp(g->escape, 1); /* that message names the file already */
    const uint8_t *bytes = file ? (void *)file : l->desc->data;
    if (size > MCL_NET_MAX_FILE_SIZE)
        mcl_net_fail(g, MCL_ERROR_TOO_LARGE, "it is past the limit of %zu bytes",
                     MCL_NET_MAX_FILE_SIZE);
    NET_NEED(g, size > 0, "it is empty");
    NET_NEED(g, size < sizeof pointer || memcmp(bytes, pointer, sizeof pointer - 1) != 0,
             "it is a Git LFS pointer, and not the model: fetch that with `git lfs pull`");

    size_t budget = mcl_size_add(mcl_size_mul(size, 8), (size_t)128 << 20);
    ProtobufCAllocator allocator = {allocate_within, release, &budget};
    l->model->proto = malicl_onnx__model__unpack(&allocator, size, bytes);
    mcl_scope_release(g->scope, file);
    if (!budget)
        mcl_net_fail(g, MCL_ERROR_TOO_LARGE,
                     "it has far more parts than the limit of %d nodes needs", MCL_NET_MAX_NODES);
    NET_NEED(g, l->model->proto, "it is cut short, or is not an ONNX model");
    const MaliclOnnx__Model *proto = l->model->proto;
    for (size_t i = 0; i < proto->n_opsets; i++)
        if (!proto->opsets[i]->domain || net_is_standard(proto->opsets[i]->domain))
            l->model->opset = proto->opsets[i]->version;
    NET_NEED(g, proto->graph && proto->n_opsets,
             "it has no %s, so it is cut short or is not an ONNX model",
             proto->graph ? "opset" : "graph");
}

/* Keeps a folded result. It takes the memory of an operand that it merely renames, if it can. */
static void adopt(const net_loader *l, net_node *node, net_tensor result, net_value *value) {
    const size_t size = (size_t)mcl_net_count(&result.shape) * mcl_net_type_size(result.stored);
    net_value *first = node->in[0];
    net_tensor *donor =
        first && first->readers == 1 && node->out_count == 1 ? &first->constant : &node->value;
    void *data = (void *)result.data;
    if (donor->data == data) {
        donor->data = NULL;
    } else {
        mcl_net_spend(l->g, mcl_net_count(&result.shape));
        data = memcpy(mcl_net_got(l->g, malloc(size + 1)), result.data, size);
    }
    value->constant = (net_tensor){result.shape, result.type, data, result.stored,
                                   .inner = result.shape.rank - 1};
}

/* Works out a node that depends on no input. What the host cannot do is left for the device. */
static void fold_node(net_loader *l, net_node *node) {
    net_call call = mcl_net_call_of(l->g, l->model, node);
    for (size_t i = 0; i < node->in_count; i++) {
        if (node->in[i] && !node->in[i]->constant.data)
            return;
        call.in[i] = node->in[i] ? &node->in[i]->constant : NULL;
    }
    mcl_net_lower(&call);
    for (size_t i = 0; i < node->out_count; i++)
        if (call.out[i] && !call.out[i]->data)
            return;
    for (size_t i = 0; i < node->out_count; i++)
        if (call.out[i] && node->out[i] && node->out[i]->readers)
            adopt(l, node, *call.out[i], node->out[i]);
    for (size_t i = 0; i < node->in_count; i++)
        mcl_net_let_go(node->in[i]);
    node->done = true;
}

/* Works on a node in a scope of its own, so that the leftovers go at once. */
static void work_on(net_loader *l, net_node *node, void (*work)(net_loader *, net_node *)) {
    mcl_scope *outer = l->g->scope;
    mcl_scope_create(outer, &l->g->scope);
    mcl_net_got(l->g, l->g->scope);
    work(l, node);
    mcl_scope_destroy(l->g->scope);
    l->g->scope = outer;
    TAILQ_INIT(&l->g->steps);
}

static void fold_constants(net_loader *l) {
    net_model *m = l->model;
    for (net_value *value = m->values; value < m->values + m->value_count; value++)
        mcl_net_take_tensor(l, value->source, value->name,
                            value->readers ? &value->constant : NULL);
    for (net_node *node = m->nodes; node < m->nodes + m->node_count; node++) {
        for (size_t i = 0; i < node->proto->n_attributes; i++)
            mcl_net_take_tensor(l, node->proto->attributes[i]->tensor, node->name,
                                node->done || node->value.data ? NULL : &node->value);
        if (!node->done && !node->op->weights)
            work_on(l, node, fold_node);
    }
}

/* A model is fp16 if its weights are, or its inputs where it has no weights. */
static bool is_half(const net_model *m) {
    for (const net_node *node = m->nodes; node < m->nodes + m->node_count; node++)
        if (!node->done && node->op->weights && node->in[1]->constant.data)
            return node->in[1]->constant.type == NET_HALF;
    return m->input_count && m->inputs[0].type == MCL_F16;
}

static void load(net_graph *g, void *user) {
    net_loader *l = user;
    net_model *m = l->model;
    l->g = g;
    parse(l);
    mcl_net_link(l);
    mcl_net_check_support(l);
    fold_constants(l);
    m->half = is_half(m);
    if (m->precision == MCL_NET_AS_MODEL)
        m->precision = m->half ? MCL_NET_F16 : MCL_NET_F32;
    for (net_node *node = m->nodes; node < m->nodes + m->node_count; node++)
        if (!node->done && node->op->weights)
            work_on(l, node, mcl_net_pack_layer);
}

cl_int mcl_net_model_load(mcl_scope *scope, const mcl_net_desc *desc, net_pack_fn pack, void *user,
                          net_model **model) {
    if (!desc->path == !desc->data || (desc->path && (desc->size || desc->folder)))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "a model needs either a path, or data with its size and any folder");
    if ((unsigned)desc->precision > MCL_NET_F16_HALF_SUMS)
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_net_precision", (int)desc->precision);
    net_graph g;
    mcl_scope *scratch;
    net_loader l = {.scope = scope, .desc = desc, .pack = pack, .pack_user = user};
    l.model = mcl_scope_alloc(scope, 1, sizeof *l.model);
    char *name = strdup(desc->path ? desc->path : "the model");
    MCL_TRY(mcl_scope_own(scope, name, free));
    if (!name || !l.model)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    *l.model = (net_model){.name = name, .precision = desc->precision};
    *model = l.model;
    MCL_TRY(mcl_scope_create(NULL, &scratch));
    const cl_int status = mcl_net_attempt(&g, scratch, name, load, &l);
    mcl_scope_destroy(scratch);
    MCL_TRY(mcl_scope_own(scope, l.model, release_model)); /* last, so that it is released first */
    return status;
}
