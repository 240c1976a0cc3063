#include "packer/cli/console.h"

#include "packer/cli/arguments.h"
#include "packer/report/reporter.h"

#include <inttypes.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>
#include <utf8proc.h>

#define REDRAW_SECONDS 0.1

static _Atomic int interrupting_signal;

static struct {
    bool enabled, is_shown;
    const char *unit;
    double started, drawn;
} progress;

short_text format_size(uint64_t bytes) {
    static const char *const units[] = {"bytes", "kB", "MB", "GB", "TB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 999.95 && unit + 1 < COUNT_OF(units); unit++) {
        value /= 1000;
    }
    short_text size;
    (void)snprintf(size.text, sizeof size.text, "%.*f %s", unit > 0, value, units[unit]);
    return size;
}

short_text format_duration(double seconds) {
    uint64_t whole = (uint64_t)(seconds + 0.5);
    short_text duration;
    if (whole < 3600) {
        (void)snprintf(duration.text, sizeof duration.text, "%" PRIu64 ":%02" PRIu64, whole / 60, whole % 60);
    } else {
        (void)snprintf(duration.text, sizeof duration.text, "%" PRIu64 ":%02" PRIu64 ":%02" PRIu64, whole / 3600,
                       whole / 60 % 60, whole % 60);
    }
    return duration;
}

size_t next_character(const char *text, int32_t *character) {
    utf8proc_ssize_t size =
        utf8proc_iterate((const utf8proc_uint8_t *)text, (utf8proc_ssize_t)strnlen(text, 4), character);
    *character = size > 0 ? *character : -1;
    return size > 0 ? (size_t)size : 1;
}

/* C0 and C1 controls, and the marks that reverse the direction of text. */
static bool is_control(int32_t character) {
    return character < 0x20 || (character >= 0x7F && character <= 0x9F) ||
           (character >= 0x202A && character <= 0x202E) || (character >= 0x2066 && character <= 0x2069);
}

void print_escaped(FILE *out, const char *text) {
    while (*text) {
        int32_t character;
        size_t size = next_character(text, &character);
        if (character < 0x80 && is_control(character)) {
            (void)fprintf(out, "\\x%02X", (unsigned char)*text);
        } else if (is_control(character)) {
            (void)fprintf(out, "\\u%04X", (unsigned)character);
        } else {
            (void)fwrite(text, 1, size, out);
        }
        text += size;
    }
}

void print_finding(FILE *out, const char *file, uint32_t line, const char *severity, const char *message) {
    print_escaped(out, file);
    if (line) {
        (void)fprintf(out, ":%" PRIu32, line);
    }
    (void)fprintf(out, ": %s%s", severity, *severity ? ": " : "");
    print_escaped(out, message);
    (void)fputc('\n', out);
}

void print_diagnostic(const char *file, uint32_t line, const char *severity, const char *message) {
    clear_progress();
    (void)fflush(stdout);
    print_finding(stderr, file, line, severity, message);
}

int print_error(const bpk_error *error) {
    print_diagnostic(*error->name ? error->name : "bmspack", 0, "error", error->message);
    return STATUS_FAILED;
}

int print_pack_error(const char *path, bpk_error *error) {
    bpki_blame_pack(error->result, path, error);
    return print_error(error);
}

static double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void clear_progress(void) {
    if (progress.is_shown) {
        (void)fputs("\r\033[K", stderr);
        (void)fflush(stderr);
        progress.is_shown = false;
    }
}

static void draw_progress(uint64_t done, uint64_t total) {
    double now = seconds_now(), share = (double)done / (double)total;
    if (progress.is_shown && now - progress.drawn < REDRAW_SECONDS) {
        return;
    }
    (void)fprintf(stderr, "\r\033[K%3.0f%%  ", 100 * share);
    if (progress.unit) {
        (void)fprintf(stderr, "%" PRIu64 " of %" PRIu64 " %s", done, total, progress.unit);
    } else {
        (void)fprintf(stderr, "%s of %s", format_size(done).text, format_size(total).text);
    }
    (void)fprintf(stderr, ", %s left", format_duration((now - progress.started) * (1 - share) / share).text);
    (void)fflush(stderr);
    progress.drawn = now;
    progress.is_shown = true;
}

/* A library's workers call this too, always with zeroes. */
static bool hear_progress(void *user, uint64_t done, uint64_t total) {
    (void)user;
    if (done > 0 && done <= total && progress.enabled) {
        draw_progress(done, total);
    }
    return !interrupting_signal;
}

static void hear_warning(void *user, const char *file, uint32_t line, const char *message) {
    (void)user;
    print_diagnostic(file, line, "warning", message);
}

static void note_signal(int number) {
    interrupting_signal = number;
}

void watch_work(bpk_packer_options *options, bool quiet, const char *unit) {
    progress.enabled = !quiet && isatty(STDERR_FILENO);
    progress.unit = unit;
    progress.started = seconds_now();
    options->warn = hear_warning;
    options->progress = hear_progress;
    /* A second signal ends the process at once. One that is ignored, as under nohup, stays so. */
    const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action = {.sa_handler = note_signal, .sa_flags = (int)SA_RESETHAND | SA_RESTART}, previous;
        if (sigaction(signals[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL) {
            sigaction(signals[i], &action, NULL);
        }
    }
}

void end_if_interrupted(void) {
    if (interrupting_signal) {
        (void)raise(interrupting_signal);
    }
}
