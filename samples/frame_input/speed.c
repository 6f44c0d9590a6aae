#include "speed.h"

#include "sample.h"

#include <math.h>
#include <unistd.h>

enum {
    SHOW_EVERY_MS = 200
};

void speed_frame_begins(speed *measured, const mcl_ring_frame *frame) {
    measured->began_ms[frame->slot] = mcl_clock_ms();
    if (frame->number == 0)
        measured->start_ms = measured->began_ms[frame->slot];
}

void speed_frame_ends(speed *measured, const mcl_ring_frame *frame) {
    const double latency_ms = mcl_clock_ms() - measured->began_ms[frame->slot];
    measured->latencies_ms[measured->frames++ % MCL_COUNT(measured->latencies_ms)] = latency_ms;
    measured->worst_latency_ms = fmax(measured->worst_latency_ms, latency_ms);
}

static double frames_per_second(const speed *measured, double now_ms) {
    return 1000 * (double)measured->frames / (now_ms - measured->start_ms);
}

void speed_show_progress(speed *measured, double fraction, report *out) {
    const double now_ms = mcl_clock_ms();
    if (fraction >= 0) {
        report_progress(fraction, out);
    } else if (now_ms - measured->shown_ms >= SHOW_EVERY_MS && isatty(STDERR_FILENO)) {
        /* The cursor goes back to the start, so that any message overwrites this line. */
        fprintf(stderr, "\033[Kframe %llu, %.1f a second\r", (unsigned long long)measured->frames,
                frames_per_second(measured, now_ms));
        measured->shown_ms = now_ms;
    }
}

void speed_stop(speed *measured) {
    measured->stop_ms = mcl_clock_ms();
    if (measured->shown_ms > 0)
        fputs("\033[K", stderr);
}

void speed_report(speed *measured, report *out) {
    const size_t room = MCL_COUNT(measured->latencies_ms);
    const size_t kept = measured->frames < room ? (size_t)measured->frames : room;
    report_number(out, "frames_per_second", frames_per_second(measured, measured->stop_ms));
    report_number(out, "latency_ms", sample_median(measured->latencies_ms, kept));
    report_number(out, "worst_latency_ms", measured->worst_latency_ms);
}
