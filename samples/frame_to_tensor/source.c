/* This reads with read(), not stdio, whose buffer would be a copy and would hide bytes from poll.
 */
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include "source.h"

#include "clip.h"
#include "y4m.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define BAD(...) MCL_FAIL(MCL_ERROR_BAD_DATA, __VA_ARGS__)

enum {
    MAX_LINE = 1024,
    MAGIC_SIZE = sizeof Y4M_MAGIC - 1,
    IDLE_MS = 1,
    PIPE_BYTES = 1 << 20
};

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

/* Reads `size` bytes, or fewer if the input ends. A failure to read ends it too, as damage. */
static cl_int read_bytes(source *from, void *data, size_t size, size_t *got) {
    for (*got = 0; *got < size && !interrupted;) {
        if (from->idle)
            MCL_TRY(from->idle(from->idle_user));
        if (poll(&(struct pollfd){.fd = from->descriptor, .events = POLLIN}, 1, IDLE_MS) <= 0)
            continue;
        const ssize_t count = read(from->descriptor, (char *)data + *got, size - *got);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (count < 0)
            snprintf(from->damage, sizeof from->damage, "cannot be read: %s", strerror(errno));
        if (count <= 0)
            break;
        *got += (size_t)count;
    }
    from->position += *got;
    from->ended = *got < size;
    return CL_SUCCESS;
}

/* Reads up to a line's end, which is dropped. `*whole` is false if there was none. */
static cl_int read_line(source *from, char line[MAX_LINE], bool *whole) {
    size_t length = 0, got;
    *whole = false;
    while (length < MAX_LINE - 1) {
        MCL_TRY(read_bytes(from, &line[length], 1, &got));
        *whole = got && line[length] == '\n';
        if (!got || *whole)
            break;
        length++;
    }
    line[length] = '\0';
    return CL_SUCCESS;
}

static cl_int read_header(source *from, mcl_frame_desc *frame) {
    char line[MAX_LINE];
    bool whole;
    MCL_TRY(read_line(from, line, &whole));
    if (from->damage[0] || from->position == 0)
        return BAD("%s %s", from->name, from->damage[0] ? from->damage : "is empty");
    if (strncmp(line, Y4M_MAGIC, MAGIC_SIZE) != 0)
        return BAD("%s is not y4m. For raw frames, give --format and --input-size. For a video, "
                   "run: ffmpeg -i VIDEO -f yuv4mpegpipe - | frame_to_tensor -",
                   from->name);
    if (!whole)
        return BAD("%s: the y4m header is %s", from->name, from->ended ? "cut short" : "too long");
    cl_int status = y4m_parse_header(line + MAGIC_SIZE, frame);
    if (status == CL_SUCCESS)
        status = mcl_frame_lay_out(frame, &from->frame_size);
    return status ? MCL_FAIL(status, "%s: %s", from->name, mcl_error_message()) : CL_SUCCESS;
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

static cl_int open_file(mcl_scope *scope, const char *path, source *from) {
    int *descriptor = mcl_scope_alloc(scope, 1, sizeof *descriptor);
    if (!descriptor)
        return CL_OUT_OF_HOST_MEMORY;
    const bool piped = strcmp(path, "-") == 0;
    from->name = piped ? "standard input" : path;
    from->descriptor = *descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (*descriptor < 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot open %s: %s", from->name, strerror(errno));
    MCL_TRY(mcl_scope_own(scope, descriptor, close_descriptor));
    if (isatty(*descriptor))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "%s is a terminal: pipe frames into it", from->name);

    struct stat about;
    if (fstat(*descriptor, &about) == 0 && S_ISREG(about.st_mode))
        from->total = (uint64_t)about.st_size;
    else /* a pipe holds only 64 KiB unless asked, and each fill of it costs a wake-up */
        fcntl(*descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    return CL_SUCCESS;
}

cl_int source_open(mcl_scope *scope, const char *path, settings *o, source *from) {
    *from = (source){.name = "the clip", .frame = &o->frame, .y4m = path && !o->raw_input};
    if (!path && o->raw_input)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--format needs an INPUT: a file, or - for a pipe");
    if (from->y4m && o->input_size[0])
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--input-size needs --format, as y4m says its own size");
    if (!path)
        return clip_paint(scope, &o->frame, &from->frame_size, &from->still);
    MCL_TRY(open_file(scope, path, from));
    return from->y4m ? read_header(from, &o->frame)
                     : mcl_frame_lay_out(&o->frame, &from->frame_size);
}

/* FFmpeg 5.1 drops a byte from each chroma row of such frames, and cannot read them back itself. */
static const char *likely_cause(const source *from) {
    const mcl_frame_format format = from->frame->format;
    if (!from->y4m)
        return " (are --format, --input-size, --stride and --rows right?)";
    return (format == MCL_FRAME_I010 || format == MCL_FRAME_I210) && from->frame->width % 2
               ? " (some releases of ffmpeg write 10-bit y4m of an odd width wrongly)"
               : "";
}

static void end_at_damage(source *from, const char *problem) {
    from->ended = true;
    if (!from->damage[0] && !interrupted)
        snprintf(from->damage, sizeof from->damage, "is damaged: frame %llu %s%s",
                 (unsigned long long)from->frames + 1, problem, likely_cause(from));
}

static cl_int read_frame(source *from, void *data) {
    const uint64_t start = from->position;
    char line[MAX_LINE];
    bool whole;
    size_t got = 0;
    if (from->y4m) {
        MCL_TRY(read_line(from, line, &whole));
        const bool marked = whole && (!strcmp(line, "FRAME") || !strncmp(line, "FRAME ", 6));
        if (!marked && !from->ended) {
            end_at_damage(from, "does not start with the word FRAME");
            return CL_SUCCESS;
        }
    }
    if (!from->ended)
        MCL_TRY(read_bytes(from, data, from->frame_size, &got));
    if (start == 0 && got >= MAGIC_SIZE && memcmp(data, Y4M_MAGIC, MAGIC_SIZE) == 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "%s is y4m, so leave out --format and --input-size",
                        from->name);
    if (from->ended && from->position > start) {
        char problem[96];
        snprintf(problem, sizeof problem, "is cut short, with %zu of its %zu bytes", got,
                 from->frame_size);
        end_at_damage(from, problem);
    }
    return CL_SUCCESS;
}

cl_int source_read(source *from, void *data, source_idle_fn idle, void *user) {
    from->idle = idle;
    from->idle_user = user;
    if (!from->still)
        MCL_TRY(read_frame(from, data));
    else if (from->frames == CLIP_FRAMES)
        from->ended = true;
    else
        clip_frame(from->frame, from->still, from->frame_size, (size_t)from->frames, data);
    if (from->ended && from->frames == 0)
        return BAD("%s %s", from->name, from->damage[0] ? from->damage : "holds no frame");

    if (from->frames == 0 && !from->still && !from->total)
        end_at_signals();
    from->frames += !from->ended;
    return CL_SUCCESS;
}

cl_int source_outcome(const source *from) {
    if (!from->damage[0])
        return CL_SUCCESS;
    return BAD("%s %s. The %llu whole frame%s kept", from->name, from->damage,
               (unsigned long long)from->frames,
               from->frames == 1 ? " before it is" : "s before it are");
}

double source_fraction(const source *from) {
    if (from->still)
        return (double)from->frames / CLIP_FRAMES;
    return from->total ? (double)from->position / (double)from->total : -1;
}

void source_report(const source *from, report *out) {
    report_text(out, "input", "%s, %zux%zu %s", from->name, from->frame->width, from->frame->height,
                mcl_frame_format_name(from->frame->format));
    report_count(out, "frames", from->frames);
}
