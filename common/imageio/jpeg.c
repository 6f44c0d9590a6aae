/* JPEG. stb has the pixels; this file has the segments around them: the Exif orientation, the
 * colour profile, and the end marker, without which a file was cut short. */
#include "codec.h"

#include <libexif/exif-data.h>

enum {
    MARKER_DHT = 0xc4,
    MARKER_RST0 = 0xd0,
    MARKER_SOI = 0xd8,
    MARKER_EOI = 0xd9,
    MARKER_APP1 = 0xe1,
    MARKER_APP2 = 0xe2
};

/* A profile is cut into segments, each of which has this name, its number and their count. */
static const char icc_name[] = "ICC_PROFILE";
#define ICC_HEADER_SIZE (sizeof icc_name + 2)
#define ICC_PIECE_SIZE (65533 - ICC_HEADER_SIZE)

typedef struct segment {
    int marker;
    const uint8_t *data;
    size_t size;
} segment;

/* Steps to the next segment, over any entropy-coded data. False at the end of the picture, when
 * the marker is MARKER_EOI, and at the end of the file. */
static bool next_segment(const picture_file *file, segment *s) {
    const uint8_t *end = file->data + file->size, *at = s->data + s->size;
    do {
        at = memchr(at, 0xff, (size_t)(end - at));
        if (!at || ++at == end)
            return false;
    } while (*at <= 1 || *at == 0xff || (*at >= MARKER_RST0 && *at <= MARKER_SOI));
    s->marker = *at++;
    if (s->marker == MARKER_EOI || end - at < 2)
        return false;
    const size_t length = (size_t)at[0] << 8 | at[1];
    if (length > (size_t)(end - at))
        return false;
    s->data = at + 2;
    s->size = length < 2 ? 0 : length - 2;
    return true;
}

static bool is_named(const segment *s, int marker, const char *name, size_t header_size) {
    return s->marker == marker && s->size > header_size &&
           memcmp(s->data, name, strlen(name) + 1) == 0;
}

static int read_orientation(const segment *s) {
    ExifData *exif = exif_data_new_from_data(s->data, (unsigned)s->size);
    if (!exif)
        return 0;
    const ExifEntry *entry = exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const int orientation = entry && entry->format == EXIF_FORMAT_SHORT && entry->size >= 2
                                ? exif_get_short(entry->data, exif_data_get_byte_order(exif))
                                : 0;
    exif_data_unref(exif);
    return orientation <= 8 ? orientation : 0;
}

static cl_int read_profile(picture_file *file, size_t size) {
    file->profile = mcl_scope_alloc(file->scope, size, 1);
    if (!file->profile)
        return CL_OUT_OF_HOST_MEMORY;
    for (segment s = {.data = file->data}; file->profile_size < size && next_segment(file, &s);) {
        if (!is_named(&s, MARKER_APP2, icc_name, ICC_HEADER_SIZE))
            continue;
        memcpy(file->profile + file->profile_size, s.data + ICC_HEADER_SIZE,
               s.size - ICC_HEADER_SIZE);
        file->profile_size += s.size - ICC_HEADER_SIZE;
    }
    return CL_SUCCESS;
}

/* Markers c0 to cf start a frame, but for three that were given other jobs. */
static bool is_frame(const segment *s) {
    return (s->marker & 0xf0) == 0xc0 && s->marker != MARKER_DHT && s->marker != 0xc8 &&
           s->marker != 0xcc && s->size >= 6;
}

/* Releases of stb_image before 2.28 trust these next two, and run past their arrays. */
static bool huffman_tables_fit(const segment *s) {
    size_t at = 0;
    while (at + 17 <= s->size) { /* a name, the number of codes of each length, and their values */
        size_t codes = 0;
        for (size_t length = 1; length <= 16; length++)
            codes += s->data[at + length];
        if (codes > 256)
            return false;
        at += 17 + codes;
    }
    return at == s->size;
}

/* Each component's resolution must be a whole fraction of the finest. */
static bool sampling_is_whole(const segment *frame) {
    for (int shift = 0; shift <= 4; shift += 4) {
        int finest = 0;
        for (size_t at = 7; at < frame->size; at += 3)
            if ((frame->data[at] >> shift & 15) > finest)
                finest = frame->data[at] >> shift & 15;
        for (size_t at = 7; at < frame->size; at += 3) {
            const int factor = frame->data[at] >> shift & 15;
            if (factor == 0 || finest % factor != 0)
                return false;
        }
    }
    return true;
}

typedef struct small_file {
    uint8_t data[1024];
    size_t size;
} small_file;

static void keep_bytes(void *user, void *data, int size) {
    small_file *to = user;
    const size_t kept = mcl_size_min((size_t)size, sizeof to->data - to->size);
    memcpy(to->data + to->size, data, kept);
    to->size += kept;
}

/* A webcam's frames leave out the standard Huffman tables, which stb_image does not know. Its
 * writer does, so they are taken from a picture of one pixel, and put after the start marker. */
static cl_int add_standard_tables(picture_file *file) {
    small_file dot = {0};
    const write_job job = {.path = file->name,
                           .pixels = {.data = (uint8_t[]){0}, 1, 1, .channels = 1, .row_pitch = 1}};
    MCL_TRY(mcl_stb_encode(&job, STB_JPEG, keep_bytes, &dot));
    const picture_file donor = {.data = dot.data, .size = dot.size};
    segment s = {.data = dot.data};
    while (s.marker != MARKER_DHT)
        if (!next_segment(&donor, &s))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s has no Huffman tables", file->name);

    const size_t added = 4 + s.size; /* with its marker and its length */
    uint8_t *whole = mcl_scope_alloc(file->scope, file->size + added, 1);
    if (!whole)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(whole, file->data, 2);
    memcpy(whole + 2, s.data - 4, added);
    memcpy(whole + 2 + added, file->data + 2, file->size - 2);
    file->data = whole;
    file->size += added;
    return CL_SUCCESS;
}

static cl_int read_header(picture_file *file) {
    size_t profile_size = 0;
    bool has_tables = false;
    segment s = {.data = file->data}, frame = {0};
    while (next_segment(file, &s)) {
        if (is_named(&s, MARKER_APP1, "Exif", 6) && !file->orientation)
            file->orientation = read_orientation(&s);
        else if (is_named(&s, MARKER_APP2, icc_name, ICC_HEADER_SIZE))
            profile_size += s.size - ICC_HEADER_SIZE;
        else if (is_frame(&s) && !frame.data)
            frame = s;
        else if (s.marker == MARKER_DHT && !huffman_tables_fit(&s))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is damaged: bad Huffman table", file->name);
        has_tables = has_tables || s.marker == MARKER_DHT;
    }
    file->cut_short = s.marker != MARKER_EOI;
    if (!frame.data)
        return file->cut_short
                   ? fail_truncated(file)
                   : MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is a JPEG with no picture", file->name);
    if (frame.marker > 0xc2 || frame.data[0] != 8)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "%s is a lossless, arithmetic-coded or 12-bit JPEG, which cannot be read",
                        file->name);
    if (!sampling_is_whole(&frame))
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is damaged: bad sampling factors", file->name);

    const size_t rows = (size_t)frame.data[1] << 8 | frame.data[2];
    const size_t columns = (size_t)frame.data[3] << 8 | frame.data[4];
    const bool on_its_side = file->orientation >= 5;
    file->info.width = on_its_side ? rows : columns;
    file->info.height = on_its_side ? columns : rows;
    file->info.grey = frame.data[5] == 1;
    if (!has_tables && !file->cut_short)
        MCL_TRY(add_standard_tables(file));
    return profile_size ? read_profile(file, profile_size) : CL_SUCCESS;
}

static void write_profile(FILE *stream, const picture_file *source) {
    const size_t count = mcl_size_div_up(source->profile_size, ICC_PIECE_SIZE);
    for (size_t i = 0; i < count && count <= 255; i++) {
        const size_t first = i * ICC_PIECE_SIZE;
        const size_t size = mcl_size_min(source->profile_size - first, ICC_PIECE_SIZE);
        const size_t length = 2 + ICC_HEADER_SIZE + size;
        fwrite((uint8_t[]){0xff, MARKER_APP2, (uint8_t)(length >> 8), (uint8_t)length}, 1, 4,
               stream);
        fwrite(icc_name, 1, sizeof icc_name, stream);
        fwrite((uint8_t[]){(uint8_t)(i + 1), (uint8_t)count}, 1, 2, stream);
        fwrite(source->profile + first, 1, size, stream);
    }
}

typedef struct writer {
    FILE *stream;
    const picture_file *source;
    size_t position;
} writer;

/* Passes stb's bytes on, and puts the profile after the start marker and the JFIF segment. */
static void write_bytes(void *user, void *data, int size) {
    const size_t jfif_end = 20;
    writer *w = user;
    for (int i = 0; i < size; i++) {
        putc(((const uint8_t *)data)[i], w->stream);
        if (++w->position == jfif_end && profile_fits(w->source, false))
            write_profile(w->stream, w->source);
    }
}

static cl_int encode(FILE *stream, void *user) {
    const write_job *job = user;
    writer w = {.stream = stream, .source = job->source};
    return mcl_stb_encode(job, STB_JPEG, write_bytes, &w);
}

const codec mcl_jpeg_codec = {read_header, mcl_stb_decode, encode};
