#include "proof.h"

#include "compare.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A block's contents on the host. */
typedef struct block_copy {
    uint8_t *bytes;
    bool differs;
} block_copy;

static cl_int give_slab(void *bytes, size_t at, void *data, size_t size) {
    memcpy(data, (uint8_t *)bytes + at, size);
    return CL_SUCCESS;
}

static cl_int take_slab(void *user, size_t at, void *data, size_t size) {
    block_copy *copy = user;
    copy->differs = copy->differs || memcmp(copy->bytes + at, data, size) != 0;
    memcpy(copy->bytes + at, data, size);
    return CL_SUCCESS;
}

bool mcl_capture_changes_memory(const mcl_capture *capture) {
    for (size_t i = 0; i < capture->block_count; i++)
        if (capture->blocks[i].changed)
            return true;
    return false;
}

static bool is_in_block(const mcl_capture_arg *arg, size_t block) {
    return mcl_capture_arg_is_memory(arg) && arg->block == block;
}

/* An argument counts as written unless its declaration rules that out. */
static bool may_be_written(const mcl_session *session, size_t block) {
    const mcl_capture *capture = session->capture;
    for (cl_uint i = 0; i < capture->arg_count; i++) {
        cl_kernel_arg_type_qualifier type = 0;
        cl_kernel_arg_access_qualifier access = 0;
        if (!is_in_block(&capture->args[i], block))
            continue;
        clGetKernelArgInfo(session->kernel, i, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof type, &type, 0);
        clGetKernelArgInfo(session->kernel, i, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access,
                           &access, NULL);
        if (!(type & CL_KERNEL_ARG_TYPE_CONST) && access != CL_KERNEL_ARG_ACCESS_READ_ONLY)
            return capture->blocks[block].access != CL_MEM_READ_ONLY;
    }
    return capture->blocks[block].changed;
}

/* Gives a block's altered contents. Each argument's bytes are altered as its own type, and those of
 * a struct as words. */
static cl_int alter(const mcl_session *session, size_t block, uint8_t *bytes) {
    const mcl_capture *capture = session->capture;
    const mcl_comparison types = {capture, session->desc, .elements = session->elements};
    for (size_t i = 0; i < capture->arg_count; i++) {
        const mcl_capture_arg *arg = &capture->args[i];
        if (!is_in_block(arg, block))
            continue;
        const mcl_element element = mcl_compare_element(session->rt, &types, i);
        uint8_t *start = bytes + arg->offset;
        MCL_TRY(
            mcl_capture_read(capture, block, MCL_CAPTURE_BEFORE, arg->offset, arg->size, start));
        for (size_t at = 0; at + element.size <= arg->size; at += element.class ? element.size : 4)
            mcl_element_alter(element, session->desc->absolute_tolerance, start + at);
    }
    return CL_SUCCESS;
}

static cl_int run_altered(const mcl_proof *proof, const mcl_session *session) {
    double ms;
    MCL_TRY(mcl_session_restore(session, true));
    for (size_t block = 0; block < session->capture->block_count; block++)
        if (proof->altered[block])
            MCL_TRY(mcl_region_write(session->rt, &session->blocks[block], give_slab,
                                     proof->altered[block]));
    return session->kernel ? mcl_session_run(session, &ms) : CL_SUCCESS;
}

static cl_int allocate_block(const mcl_session *session, size_t block, uint8_t **bytes) {
    *bytes = mcl_scope_alloc(session->rt->scope, session->capture->blocks[block].size, 1);
    return *bytes ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

/* Alters one more block, and keeps it so if the launch then writes to it. An input stays as it was
 * captured, since variants need not agree on data that their kernel does not expect. */
static cl_int try_block(mcl_proof *proof, const mcl_session *model, size_t block,
                        mcl_hazards *hazards, unsigned seconds) {
    block_copy after = {0};
    MCL_TRY(allocate_block(model, block, &proof->altered[block]));
    MCL_TRY(allocate_block(model, block, &after.bytes));
    MCL_TRY(alter(model, block, proof->altered[block]));
    memcpy(after.bytes, proof->altered[block], model->capture->blocks[block].size);
    if (hazards) {
        hazards->trying = block + 1;
        alarm(seconds);
        MCL_TRY(run_altered(proof, model)); /* a GPU's fault may have cost the context */
        alarm(0);
        hazards->trying = 0;
    }
    if (hazards || run_altered(proof, model) == CL_SUCCESS)
        MCL_TRY(mcl_region_read(model->rt, &model->blocks[block], take_slab, &after));
    mcl_scope_release(model->rt->scope, after.bytes);
    if (!after.differs) {
        mcl_scope_release(model->rt->scope, proof->altered[block]);
        proof->altered[block] = NULL;
    }
    proof->is_empty = proof->is_empty && !after.differs;
    return CL_SUCCESS;
}

static cl_int reproduce(const mcl_session *session) {
    double ms;
    MCL_TRY(mcl_session_restore(session, true));
    MCL_TRY(mcl_session_run(session, &ms));
    return mcl_session_compare(session, NULL, &(mcl_replay_report){0});
}

/* The captured launch, built so that it tells which arguments are const. Where that fails or gives
 * other outputs, as it may on another device, the session's own launch is the model. */
static mcl_session choose_model(const mcl_session *session, mcl_replay_desc *desc) {
    const mcl_capture *capture = session->capture;
    char *options = NULL;
    mcl_session model;
    if (capture->source && !strstr(capture->options, "-cl-kernel-arg-info") &&
        asprintf(&options, "%s -cl-kernel-arg-info", capture->options) < 0)
        return *session;
    *desc = (mcl_replay_desc){.options = options,
                              .tolerance = session->desc->tolerance,
                              .absolute_tolerance = session->desc->absolute_tolerance,
                              .element_type = session->desc->element_type};
    const cl_int status = mcl_session_open_captured(session, desc, &model);
    desc->options = NULL;
    free(options);
    return status == CL_SUCCESS && reproduce(&model) == CL_SUCCESS ? model : *session;
}

cl_int mcl_proof_create(const mcl_session *session, mcl_hazards *hazards, mcl_proof *proof) {
    const mcl_capture *capture = session->capture;
    const size_t count = capture->block_count;
    *proof = (mcl_proof){mcl_scope_alloc(session->rt->scope, count, sizeof(uint8_t *)),
                         mcl_scope_alloc(session->rt->scope, count, sizeof(uint8_t *)),
                         .is_empty = !mcl_capture_changes_memory(capture)};
    if (!proof->altered || !proof->expected)
        return CL_OUT_OF_HOST_MEMORY;
    mcl_replay_desc desc;
    const double started_ms = mcl_clock_ms();
    const mcl_session model = choose_model(session, &desc);
    MCL_TRY(run_altered(proof, &model));
    const unsigned seconds = mcl_hang_seconds(mcl_clock_ms() - started_ms);

    for (size_t block = 0; block < count; block++)
        if (may_be_written(&model, block) && !(hazards && hazards->unsafe[block]))
            MCL_TRY(try_block(proof, &model, block, hazards, seconds));
    MCL_TRY(run_altered(proof, &model));
    for (size_t block = 0; block < count; block++) {
        if (!may_be_written(&model, block))
            continue;
        MCL_TRY(allocate_block(session, block, &proof->expected[block]));
        MCL_TRY(mcl_region_read(session->rt, &session->blocks[block], take_slab,
                                &(block_copy){.bytes = proof->expected[block]}));
    }
    return CL_SUCCESS;
}

cl_int mcl_proof_check(const mcl_proof *proof, const mcl_session *session,
                       mcl_replay_report *report) {
    mcl_replay_report own = {0}; /* its errors are not those of the captured data */
    MCL_TRY(run_altered(proof, session));
    const cl_int status = mcl_session_compare(session, proof->expected, &own);
    report->compared = own.differences || !proof->is_empty;
    report->differences = own.differences;
    report->first_arg = own.first_arg;
    report->first_offset = own.first_offset;
    return status;
}
