#include "tune_space.h"

#include "defines.h"

#include <options.h>

#include <string.h>

enum {
    LEAST_GROUP = 8,
    MOST_GROUP = 1024,
    SIZES_TEXT = 3 * 21 /* three numbers, each with a character before it */
};

static size_t room_for(const char *options, const tune_request *request) {
    size_t size = strlen(options) + sizeof "local=" + SIZES_TEXT;
    for (size_t i = 0; i < request->define_count; i++)
        size += strlen(request->defines[i]) + strlen(" -D");
    return size;
}

cl_int tune_session_open(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                         const tune_request *request, mcl_session *session) {
    const cl_int status = mcl_session_open(rt, capture, desc, session);
    if (status != CL_BUILD_PROGRAM_FAILURE || request->define_count == 0)
        return status;
    const char *given = desc->options ? desc->options : capture->options;
    mcl_replay_desc *completed = mcl_scope_alloc(rt->scope, 1, sizeof *completed);
    char *options = mcl_scope_alloc(rt->scope, room_for(given, request), 1);
    if (!completed || !options)
        return CL_OUT_OF_HOST_MEMORY;
    *completed = *desc;
    completed->options = options;
    for (size_t i = 0; i < request->define_count; i++) { /* a later -D of the same name wins */
        const char *define = request->defines[i];
        options += sprintf(options, "-D%.*s ", (int)strcspn(define, ", \t\"'\\"), define);
    }
    memcpy(options, given, strlen(given) + 1);
    return mcl_session_open(rt, capture, completed, session);
}

cl_int tune_required_group(const mcl_session *session, size_t required[3]) {
    mcl_group_limits limits;
    MCL_TRY(mcl_group_limits_query(&session->rt->device, session->kernel, &limits));
    memcpy(required, limits.required, sizeof limits.required);
    return CL_SUCCESS;
}

static char *put_group(char *text, const size_t local[3], cl_uint dimensions) {
    for (cl_uint d = 0; d < dimensions && d < 3; d++)
        text += sprintf(text, "%s%zu", d ? "x" : "", local[d]);
    return text;
}

/* The largest legal size in one dimension that is over half of `most`, or 0. */
static size_t size_near(const mcl_session *session, cl_uint d, size_t most) {
    const size_t global = session->global[d];
    if (most > session->rt->device.max_work_item_sizes[d] || most / 2 >= global)
        return 0;
    for (size_t size = most; size > most / 2; size--)
        if (global % size == 0 || session->desc->round_up)
            return size;
    return 0;
}

/* Lists a work-group near each shape of powers of two, from the smallest to the largest. */
static void list_groups(const mcl_session *session, char *text) {
    const size_t most = mcl_size_min(session->rt->device.max_work_group_size, MOST_GROUP);
    text = stpcpy(text, "auto");
    for (size_t items = LEAST_GROUP; items <= most; items *= 2)
        for (size_t z = 1; z <= items; z *= 2)
            for (size_t y = 1; y <= items / z; y *= 2) {
                const size_t local[3] = {size_near(session, 0, items / y / z),
                                         size_near(session, 1, y), size_near(session, 2, z)};
                if (local[0] && local[1] && local[2])
                    text = put_group(stpcpy(text, ","), local, session->dimensions);
            }
}

/* --local fixes the work-group, and so does a kernel that requires one. */
static cl_int add_groups(const mcl_session *session, mcl_tune_space *space, char *defaults) {
    size_t required[3];
    MCL_TRY(tune_required_group(session, required));
    if (required[0] || session->desc->local[0] || session->desc->driver_local)
        return CL_SUCCESS;
    char *list = mcl_scope_alloc(session->rt->scope, MCL_TUNE_MAX_VALUES, SIZES_TEXT);
    if (!list)
        return CL_OUT_OF_HOST_MEMORY;
    list_groups(session, list);
    space->locals = list;
    if (session->local[0])
        put_group(stpcpy(defaults + strlen(defaults), "local="), session->local,
                  session->dimensions);
    return CL_SUCCESS;
}

static cl_int find_source(const mcl_session *session, const char **source) {
    char *text;
    *source = session->capture->source;
    if (session->from_binary)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--define needs a source that builds here, and the "
                                          "capture has only a binary: give one with --source");
    if (!session->desc->path)
        return CL_SUCCESS;
    MCL_TRY(mcl_file_read(session->rt->scope, session->desc->path, MCL_PROGRAM_MAX_FILE_SIZE, &text,
                          NULL));
    *source = text;
    return CL_SUCCESS;
}

/* Moves the define's captured value from `options` to `defaults`. */
static cl_int add_define(mcl_scope *scope, const char *define, char *options, char *defaults,
                         mcl_tune_parameter *parameter) {
    const size_t length = strcspn(define, "=");
    char *name = mcl_scope_alloc(scope, length + 1, 1);
    char *value = mcl_scope_alloc(scope, strlen(options) + 1, 1);
    if (!name || !value)
        return CL_OUT_OF_HOST_MEMORY;
    *parameter = (mcl_tune_parameter){memcpy(name, define, length), .values = define + length + 1};
    defines_take(options, name, value);
    if (!value[strcspn(value, " \t\"'\\")])
        sprintf(defaults + strlen(defaults), "%s=%s ", name, value);
    else
        fprintf(stderr,
                "malicl replay: The captured value of %s has spaces or quotes, so it is not timed. "
                "The default is your first value instead.\n",
                name);
    return CL_SUCCESS;
}

cl_int tune_space_describe(const mcl_session *session, const tune_request *request,
                           mcl_tune_space *space) {
    mcl_scope *scope = session->rt->scope;
    const char *given = session->desc->options ? session->desc->options : session->capture->options;
    const size_t size = room_for(given, request);
    char *options = mcl_scope_alloc(scope, size, 1), *defaults = mcl_scope_alloc(scope, size, 1);
    mcl_tune_parameter *parameters =
        mcl_scope_alloc(scope, MCL_TUNE_MAX_PARAMETERS, sizeof *parameters);
    if (!options || !defaults || !parameters)
        return CL_OUT_OF_HOST_MEMORY;
    *space = (mcl_tune_space){.options = memcpy(options, given, strlen(given) + 1),
                              .parameters = parameters,
                              .parameter_count = request->define_count,
                              .defaults = defaults};
    if (request->define_count) { /* or else the session's kernel serves every variant */
        space->kernel = session->capture->kernel;
        MCL_TRY(find_source(session, &space->source));
    }
    for (size_t i = 0; i < request->define_count; i++) {
        MCL_TRY(add_define(scope, request->defines[i], options, defaults, &parameters[i]));
        if (!strstr(space->source, parameters[i].name))
            fprintf(stderr, "malicl replay: The source does not mention %s.\n", parameters[i].name);
    }
    return add_groups(session, space, defaults);
}
