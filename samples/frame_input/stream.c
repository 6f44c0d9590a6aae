/* The frame loop. While the device works on one frame, the CPU reads the next straight into the
 * ring's memory. Nothing is allocated after the ring's first turn. */
#include "source.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>

static atomic_bool interrupted;

static void interrupt(int number) {
    (void)number;
    interrupted = true;
}

/* A camera's stream has no end, so a signal ends it and the output is kept. A second Ctrl-C kills
 * the program. `timeout` sends its signal twice, and `nohup` wants hang-ups ignored. */
static void end_at_signals(void) {
    const struct sigaction once = {.sa_handler = interrupt,
                                   .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
    const struct sigaction always = {.sa_handler = interrupt};
    sigaction(SIGINT, &once, NULL);
    sigaction(SIGTERM, &always, NULL);
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        sigaction(SIGHUP, &always, NULL);
}

void source_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void source_place(mcl_frame_desc *layout, cl_mem buffer) {
    for (size_t i = 0; i < MCL_FRAME_MAX_PLANES && layout->planes[i].stride; i++)
        layout->planes[i].memory = buffer;
}

/* A camera is slower than the GPU. Results should not wait in the ring for its next frame. */
cl_int source_idle(source *from) {
    const cl_int status = from->ring ? mcl_ring_poll(from->ring) : CL_SUCCESS;
    from->work_failed = status != CL_SUCCESS;
    from->ended |= interrupted;
    return status;
}

static cl_int process(const mcl_ring_frame *slot, void *user) {
    source *from = user;
    /* An mcl_frame only says where the planes lie, so one serves every frame of its slot. */
    mcl_frame **own = &from->slots[slot->slot];
    if (!from->camera && !*own) {
        mcl_frame_desc layout = from->shown.layout;
        source_place(&layout, slot->input);
        MCL_TRY(mcl_frame_create(from->s->rt, &layout, own));
    }
    MCL_TRY(from->work.process(from->camera ? from->latest->frame : *own, slot, from->work.user));
    speed_frame_begins(&from->speed, slot);
    return CL_SUCCESS;
}

static cl_int consume(const mcl_ring_frame *slot, void *user) {
    source *from = user;
    const double fraction = from->most_frames
                                ? (double)(slot->number + 1) / (double)from->most_frames
                            : from->total ? (double)from->position / (double)from->total
                                          : -1;
    speed_frame_ends(&from->speed, slot);
    speed_show_progress(&from->speed, fraction, from->s->out);
    return from->work.consume(slot, from->work.user);
}

static void welcome_first_frame(const source *from) {
    const frame_input *input = &from->shown;
    if (from->endless)
        end_at_signals();
    if (from->guessed_matrix)
        source_note("%s does not say its colour matrix, so BT.%s is a guess from its %s. To be "
                    "sure, give --matrix.",
                    input->name, matrix_name(input->layout.matrix),
                    input->layout.range == MCL_FRAME_FULL ? "full range" : "size");
    if (from->interlaced)
        source_note("%s is interlaced, so moving edges will look combed. FFmpeg's filter yadif "
                    "removes that.",
                    input->name);
}

/* After the first frame, a fault of the input only ends the stream. */
static cl_int read_next(source *from, void *data) {
    const cl_int status = from->read(from, data);
    const bool fault =
        !from->work_failed && (status == MCL_ERROR_IO || status == MCL_ERROR_BAD_DATA);
    if (!fault || from->frames == 0)
        MCL_TRY(status);
    if (fault && !interrupted)
        snprintf(from->fault, sizeof from->fault, "%s", mcl_error_message());
    from->ended |= fault;
    if (from->frames == 0 && from->ended)
        return BAD("%s holds no frame", from->shown.name);
    if (from->frames == 0)
        welcome_first_frame(from);
    return CL_SUCCESS;
}

cl_int frame_input_stream(frame_input *input, const frame_input_work *work) {
    source *from = (source *)input;
    from->work = *work;
    const mcl_ring_desc ring = {.depth = from->flags.in_flight,
                                .input_size =
                                    from->frame_size, /* 0 for a camera, which has its own */
                                .output_size = work->result_size,
                                .process = process,
                                .consume = consume,
                                .user = from};
    MCL_TRY(mcl_ring_create(from->s->rt, &ring, &from->ring));
    do {
        const mcl_ring_frame *slot;
        MCL_TRY(mcl_ring_acquire(from->ring, &slot));
        MCL_TRY(read_next(from, slot->in.data));
        if (from->ended)
            break;
        MCL_TRY(mcl_ring_submit(from->ring));
    } while (++from->frames != from->most_frames);
    MCL_TRY(mcl_ring_drain(from->ring));
    speed_stop(&from->speed);
    return CL_SUCCESS;
}
