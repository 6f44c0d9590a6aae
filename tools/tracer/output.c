/* A process claims a piece of the file by appending spaces, which JSON ignores, and fills it
 * through a shared mapping. So an event costs no system call, it is the kernel's as soon as it is
 * copied, processes need no lock between them, and a full disk is an error and not a SIGBUS. No
 * descriptor stays open for the program to stumble on. */
#include "output.h"

#include "layer.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    PAGE_OF_SPACES = 4096,
    PIECE_PAGES = 64
};

static char path[PATH_MAX], draft[PATH_MAX];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
    char *mapping;
    size_t size, used; /* of the mapping; its last byte stays a line feed */
    bool stopped, named;
} piece;

/* Each process writes that it has not ended, and changes that one byte when it ends by its own
 * will. That needs no lock and no room, so it works in a signal handler and on a full disk. */
static struct {
    pid_t process;
    const char *mapping; /* stays mapped */
    char *flag;
} ending;

__attribute__((destructor)) static void mark_as_ended(void) {
    if (ending.flag && ending.process == getpid())
        *ending.flag = '1';
}

/* Forked workers, such as Python's, leave this way, which runs no destructor. */
LAYER_EXPORT void _exit(int status) { /* NOLINT(bugprone-reserved-identifier) */
    mark_as_ended();
    for (;;)
        syscall(SYS_exit_group, status);
}

LAYER_EXPORT void _Exit(int status) { /* NOLINT(bugprone-reserved-identifier) */
    _exit(status);
}

static _Thread_local struct {
    unsigned process, id; /* 0 until the thread's first event */
    size_t size;
    char text[48]; /* how its own events go on after their phase */
} thread;

static void drop_piece(void) {
    if (piece.mapping && piece.mapping != ending.mapping)
        munmap(piece.mapping, piece.size);
    piece.mapping = NULL;
    piece.size = piece.used = 0;
}

static void start_child(void) {
    pthread_mutex_init(&lock, NULL);
    drop_piece();
    piece.named = false;
    thread.id = 0;
}

bool output_start(void) {
    const char *value = getenv(TRACE_PATH_VARIABLE), *from = getenv(TRACE_DRAFT_VARIABLE);
    snprintf(draft, sizeof draft, "%s", from ? from : "");
    return value && (size_t)snprintf(path, sizeof path, "%s", value) < sizeof path &&
           pthread_atfork(NULL, NULL, start_child) == 0 && at_quick_exit(mark_as_ended) == 0;
}

/* Returns 0 or an errno. The piece is left empty if the trace has been closed. */
static int claim_piece(int file) {
    static char spaces[PAGE_OF_SPACES];
    const size_t size = PIECE_PAGES * sizeof spaces + 1;
    char tail[sizeof TRACE_TAIL] = "";
    struct rlimit limit;
    const off_t length = lseek(file, 0, SEEK_END);
    if (pread(file, tail, strlen(TRACE_TAIL), length - (off_t)strlen(TRACE_TAIL)) < 0)
        return errno;
    if (strcmp(tail, TRACE_TAIL) == 0)
        return 0; /* this process has outlived the command */
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)length + size > limit.rlim_cur)
        return EFBIG; /* writing would raise SIGXFSZ */

    struct iovec parts[PIECE_PAGES + 1] = {[PIECE_PAGES] = {"\n", 1}};
    memset(spaces, ' ', sizeof spaces);
    for (size_t i = 0; i < PIECE_PAGES; i++)
        parts[i] = (struct iovec){spaces, sizeof spaces};
    errno = ENOSPC; /* what a short write means */
    if (writev(file, parts, PIECE_PAGES + 1) != (ssize_t)size)
        return errno;

    const off_t start = lseek(file, 0, SEEK_CUR) - (off_t)size;
    const size_t before = (size_t)(start % sysconf(_SC_PAGESIZE));
    char *mapping =
        mmap(NULL, before + size, PROT_READ | PROT_WRITE, MAP_SHARED, file, start - (off_t)before);
    if (mapping == MAP_FAILED)
        return errno;
    piece.mapping = mapping;
    piece.size = before + size;
    piece.used = before;
    return 0;
}

/* Takes no new space. Without O_APPEND cleared, Linux would put it at the end. */
static bool mark_as_cut(int file) {
    return fcntl(file, F_SETFL, 0) == 0 &&
           pwrite(file, TRACE_CUT, strlen(TRACE_CUT), (off_t)strlen(TRACE_HEAD)) > 0;
}

static void announce_process(void) {
    static const char tail[] = "0" TRACE_EVENT_END;
    ending.process = getpid();
    ending.mapping = piece.mapping;
    char *at = piece.mapping + piece.used;
    at += sprintf(
        at, "{\"ph\":\"M\",\"pid\":%d,\"tid\":0,\"name\":\"malicl_process\",\"args\":{\"ended\":",
        ending.process);
    ending.flag = memcpy(at, tail, sizeof tail - 1);
    piece.used = (size_t)(at - piece.mapping) + sizeof tail - 1;
}

static void next_piece(void) {
    const int programs_errno = errno;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    drop_piece();
    const bool first = ending.process != getpid();
    if (first)
        rename(draft, path); /* fails if another process has done it */
    const int file = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    const int error = file < 0 ? errno : claim_piece(file);
    if (file >= 0 && error)
        mark_as_cut(file);
    if (file >= 0)
        close(file);
    if (error)
        fprintf(stderr, "malicl trace: recording stops: %s: %s\n", path, strerror(error));
    piece.stopped = !piece.mapping;
    if (first && piece.mapping)
        announce_process();
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = programs_errno;
}

void output_end(line *out) {
    line_text(out, TRACE_EVENT_END);
    pthread_mutex_lock(&lock);
    if (piece.used + out->size >= piece.size && !piece.stopped)
        next_piece();
    if (piece.mapping) {
        memcpy(piece.mapping + piece.used, out->text, out->size);
        piece.used += out->size;
    }
    pthread_mutex_unlock(&lock);
}

static void write_name(const char *what, uint64_t track, const char *name) {
    line out;
    out.size = (size_t)snprintf(out.text, sizeof out.text,
                                "{\"ph\":\"M\",\"pid\":%d,\"tid\":%llu,\"name\":\"%s\","
                                "\"args\":{\"name\":",
                                getpid(), (unsigned long long)track, what);
    line_quote(&out, name);
    output_end(&out);
}

void output_name_track(uint64_t track, const char *name) {
    write_name("thread_name", track, name);
}

static void start_thread(void) {
    char name[17] = "";
    thread.process = (unsigned)getpid();
    thread.id = (unsigned)gettid();
    thread.size = (size_t)snprintf(thread.text, sizeof thread.text, "\",\"pid\":%u,\"tid\":%u",
                                   thread.process, thread.id);
    pthread_mutex_lock(&lock);
    const bool named = piece.named;
    piece.named = true;
    pthread_mutex_unlock(&lock);
    if (!named)
        write_name("process_name", thread.id, program_invocation_short_name);
    prctl(PR_GET_NAME, name);
    output_name_track(thread.id, name);
}

void output_begin(line *out, char phase, uint64_t track) {
    if (thread.id == 0)
        start_thread();
    out->size = 0;
    line_text(out, "{\"ph\":\"");
    line_bytes(out, &phase, 1);
    if (track == 0) {
        line_bytes(out, thread.text, thread.size);
        return;
    }
    line_text(out, "\"");
    LINE_PUT(out, digits, "pid", thread.process);
    LINE_PUT(out, digits, "tid", track);
}
