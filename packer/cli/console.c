#include "packer/cli/console.h"

#include "packer/cli/command.h"
#include "packer/song/base/blame.h"

#include <inttypes.h>
#include <utf8proc.h>

#define WIPE_LINE "\r\033[K"

static bool is_status_shown;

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
    utf8proc_ssize_t length = 0;
    while (length < 4 && text[length]) {
        length++;
    }
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)text, length, character);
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

const char *hint_words(bpk_hint hint) {
    static const char *const words[] = {
        [BPK_HINT_NONE] = "",
        [BPK_HINT_STRICT] = " under --strict",
        [BPK_HINT_OVERWRITE] = ": use --force to overwrite",
        [BPK_HINT_RENAME] = ": rename this one, or replace that with --force",
        [BPK_HINT_ENCODING] = ": try --encoding",
        [BPK_HINT_EXCLUDE] = ": leave it out with --exclude",
        [BPK_HINT_MANY_SONGS] = ": use --recursive to take each song, or give just one",
        [BPK_HINT_ADD] = "; `bmspack add PACK CHART` puts a chart into its song's pack",
        [BPK_HINT_LIST] = ": `bmspack list` shows the names",
        [BPK_HINT_UNPACK] = ": use `bmspack unpack`",
        [BPK_HINT_UNPACK_ALL] = " with `bmspack unpack -r LIBRARY -o FOLDER`",
        [BPK_HINT_CHECK] = " (`bmspack check` lists them all)",
        [BPK_HINT_SEE_LEFT_OUT] = " (`--json` lists them all)",
        [BPK_HINT_EXCERPT] = ": choose an excerpt with --start and --length",
        [BPK_HINT_SAMPLE_RATE] = ": choose one with --rate",
        [BPK_HINT_HIDDEN] = " (--hidden takes them in)",
        [BPK_HINT_HISTORY] = " (see `bmspack history`)",
        [BPK_HINT_NO_BACKUP] = " (--no-backup keeps nothing)",
    };
    return (size_t)hint < COUNT_OF(words) ? words[hint] : "";
}

error_text explain(const bpk_error *error) {
    error_text explained;
    (void)snprintf(explained.text, sizeof explained.text, "%s%s", error->message, hint_words(error->hint));
    return explained;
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
    wipe_status_line();
    (void)fflush(stdout);
    print_finding(stderr, file, line, severity, message);
    (void)fflush(stderr);
}

int print_error(const bpk_error *error) {
    print_diagnostic(*error->name ? error->name : "bmspack", 0, "error", explain(error).text);
    return STATUS_FAILED;
}

int print_pack_error(const char *path, bpk_error *error) {
    bpki_error_move_to_pack(error, path);
    return print_error(error);
}

int print_out_of_memory(void) {
    print_diagnostic("bmspack", 0, "error", "out of memory");
    return STATUS_FAILED;
}

int conclude(bpk_result result, const bpk_error *error) {
    return result == BPK_OK ? STATUS_OK : print_error(error);
}

void start_status_line(void) {
    (void)fputs(WIPE_LINE, stderr);
    is_status_shown = true;
}

bool has_status_line(void) {
    return is_status_shown;
}

void wipe_status_line(void) {
    if (is_status_shown) {
        (void)fputs(WIPE_LINE, stderr);
        (void)fflush(stderr);
        is_status_shown = false;
    }
}
