/* Pictures, y4m and raw frames, in files and pipes. This reads with read(), and not with stdio,
 * whose buffer would be a copy and would hide bytes from poll. */
#include "source.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    MAX_LINE = 1024,
    MAGIC_SIZE = sizeof Y4M_MAGIC - 1,
    PIPE_BYTES = 1 << 20,
    MOST_PICTURE_BYTES = 1 << 30
};

/* Reads `size` bytes. If the input ends or a signal comes first, it reads fewer and sets `ended`.
 */
static cl_int read_bytes(source *from, void *data, size_t size, size_t *got) {
    for (*got = 0; *got < size && !from->ended;) {
        MCL_TRY(source_idle(from));
        if (from->ended ||
            poll(&(struct pollfd){.fd = from->descriptor, .events = POLLIN}, 1, IDLE_MS) <= 0)
            continue;
        const ssize_t count = read(from->descriptor, (char *)data + *got, size - *got);
        if (count < 0 && (errno == EINTR || errno == EAGAIN))
            continue;
        if (count < 0)
            return MCL_FAIL(MCL_ERROR_IO, "%s cannot be read: %s", from->shown.name,
                            strerror(errno));
        from->ended = count == 0;
        from->position += (size_t)count;
        *got += (size_t)count;
    }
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

/* Names a file that says its own size, by marks that are too long for raw pixels to match. */
static const char *kind_of(const char *start) {
    if (memcmp(start, Y4M_MAGIC, MAGIC_SIZE) == 0)
        return "y4m";
    if (memcmp(start, "\x89PNG\r\n\x1A\n", 8) == 0)
        return "a PNG picture";
    const bool tagged = !memcmp(start + 6, "JFIF", 4) || !memcmp(start + 6, "Exif", 4);
    return tagged && memcmp(start, "\xFF\xD8\xFF", 3) == 0 ? "a JPEG picture" : NULL;
}

/* The frame began at byte `start` of the input. */
static cl_int read_planes(source *from, void *data, uint64_t start) {
    size_t got;
    MCL_TRY(read_bytes(from, data, from->frame_size, &got));
    if (start == 0 && got >= MAGIC_SIZE && kind_of(data))
        return USAGE("%s is %s, so leave out --format and --input-size", from->shown.name,
                     kind_of(data));
    if (!from->ended || from->position == start)
        return CL_SUCCESS;
    return BAD("%s is damaged: frame %llu is cut short, with %zu of its %zu bytes",
               from->shown.name, (unsigned long long)from->frames + 1, got, from->frame_size);
}

static cl_int read_raw(source *from, void *data) {
    const cl_int status = read_planes(from, data, from->position);
    if (status == MCL_ERROR_BAD_DATA && !from->work_failed)
        raw_add_advice(from);
    return status;
}

static cl_int read_y4m(source *from, void *data) {
    const uint64_t start = from->position;
    char line[MAX_LINE];
    bool whole;
    MCL_TRY(read_line(from, line, &whole));
    const bool marked = whole && (!strcmp(line, "FRAME") || !strncmp(line, "FRAME ", 6));
    const cl_int status = marked || from->ended
                              ? read_planes(from, data, start)
                              : BAD("%s is damaged: frame %llu does not start with the word FRAME",
                                    from->shown.name, (unsigned long long)from->frames + 1);
    /* FFmpeg 5.1 drops a byte from each chroma row of such frames, and cannot read them itself. */
    const mcl_frame_desc *layout = &from->shown.layout;
    if (status == MCL_ERROR_BAD_DATA && layout->width % 2 &&
        layout->planes[0].stride > layout->width && layout->planes[1].stride == layout->width + 1)
        return BAD("%s (some releases of ffmpeg write deep y4m of an odd width wrongly)",
                   mcl_error_message());
    return status;
}

static cl_int open_y4m(source *from) {
    char line[MAX_LINE];
    bool whole;
    MCL_TRY(read_line(from, line, &whole));
    if (!whole)
        return BAD("%s: the y4m header is %s", from->shown.name,
                   from->ended ? "cut short" : "too long");
    from->read = read_y4m;
    const cl_int status = y4m_parse_header(from, line);
    return status ? MCL_FAIL(status, "%s: %s", from->shown.name, mcl_error_message()) : CL_SUCCESS;
}

static cl_int read_picture(source *from, void *data) {
    const mcl_pixels pixels = {
        .data = data, .width = from->picture->width, .height = from->picture->height};
    return mcl_picture_decode(from->picture, &pixels);
}

/* A pipe cannot be read twice, so the picture starts with the bytes that have been read of it. */
static cl_int copy_picture(source *from, const char *start, FILE *copy) {
    char chunk[1 << 16];
    fwrite(start, 1, (size_t)from->position, copy);
    for (size_t got; !from->ended; fwrite(chunk, 1, got, copy)) {
        if (from->position > MOST_PICTURE_BYTES || from->total > MOST_PICTURE_BYTES)
            return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s is past the limit of 1 GiB for a picture",
                            from->shown.name);
        MCL_TRY(read_bytes(from, chunk, sizeof chunk, &got));
    }
    return ferror(copy) ? MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory") : CL_SUCCESS;
}

/* MJPEG is JPEG files, one after another. So is a photo with a preview, but that has an index. */
static void note_mjpeg(const char *name, const char *bytes, size_t size) {
    if (memcmp(bytes, "\xFF\xD8", 2) == 0 && memmem(bytes, size, "\xFF\xD9\xFF\xD8\xFF", 5) &&
        !memmem(bytes, mcl_size_min(size, 1 << 18), "MPF", sizeof "MPF"))
        source_note("%s holds several JPEG pictures, and only the first is read. If it is a video, "
                    "run: ffmpeg -f mjpeg -i VIDEO " FFMPEG_TO_Y4M " | %s - --matrix 601",
                    name, program_invocation_short_name);
}

static cl_int open_picture(source *from, const char *start) {
    mcl_scope *scope = from->s->rt->scope;
    char *bytes = NULL;
    size_t size = 0;
    FILE *copy = open_memstream(&bytes, &size);
    if (!copy)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    const cl_int status = copy_picture(from, start, copy);
    fclose(copy);
    MCL_TRY(mcl_scope_own(scope, bytes, free));
    MCL_TRY(status);
    MCL_TRY(mcl_picture_open_memory(scope, bytes, size, from->shown.name, &from->picture));
    note_mjpeg(from->shown.name, bytes, size);

    /* Alpha is dropped, as when Pillow converts a picture to RGB for a network. */
    from->shown.layout =
        (mcl_frame_desc){MCL_FRAME_RGBX, from->picture->width, .height = from->picture->height};
    from->shown.is_picture = true;
    from->read = read_picture;
    from->most_frames = 1;
    from->ended = from->endless = false;
    if (mcl_frame_lay_out(&from->shown.layout, &from->frame_size) != CL_SUCCESS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s: %s", from->shown.name, mcl_error_message());
    return CL_SUCCESS;
}

static cl_int open_by_contents(source *from) {
    char start[MAGIC_SIZE] = "";
    size_t got;
    MCL_TRY(read_bytes(from, start, sizeof start, &got));
    if (got == 0)
        return BAD("%s is empty", from->shown.name);
    if (memcmp(start, Y4M_MAGIC, MAGIC_SIZE) == 0)
        return open_y4m(from);
    if (!memcmp(start, "\x89PNG", 4) || !memcmp(start, "\xFF\xD8", 2) || !memcmp(start, "BM", 2))
        return open_picture(from, start);
    return BAD(
        "%s is not y4m, PNG, JPEG or BMP. For raw frames, give --format and --input-size. For "
        "a video, run: ffmpeg -i VIDEO " FFMPEG_TO_Y4M " | %s - --matrix 601",
        from->shown.name, program_invocation_short_name);
}

static void close_descriptor(void *descriptor) {
    close(*(int *)descriptor);
}

cl_int file_open(source *from, const char *path) {
    const bool piped = strcmp(path, "-") == 0;
    const char *name = from->shown.name = piped ? "standard input" : path;
    from->descriptor = piped ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (from->descriptor < 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot open %s: %s", name, strerror(errno));
    MCL_TRY(mcl_scope_own(from->s->rt->scope, &from->descriptor, close_descriptor));
    if (isatty(from->descriptor))
        return USAGE("%s is a terminal: pipe frames into it", name);

    struct stat about;
    from->endless = fstat(from->descriptor, &about) != 0 || !S_ISREG(about.st_mode);
    if (from->endless) /* a pipe holds only 64 KiB unless asked, and each fill costs a wake-up */
        fcntl(from->descriptor, F_SETPIPE_SZ, PIPE_BYTES);
    else
        from->total = (uint64_t)about.st_size;
    if (!from->flags.format)
        return open_by_contents(from);
    from->read = read_raw;
    return raw_lay_out(from);
}
