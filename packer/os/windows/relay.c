#include "packer/os/windows/relay.h"

#include "packer/song/os/windows/system.h"

#include <fcntl.h>
#include <io.h>

#define PIECE_SIZE 4096u

static struct {
    os_file console;
    DWORD former_mode;
    bool takes_escapes, has_output, has_errors;
    int pipe_end;
    os_thread thread;
} relay;

/* How many bytes at the end are the start of a character whose rest is yet to come. */
static size_t unfinished_size(const uint8_t *bytes, size_t size) {
    for (size_t held = 1; held <= 3 && held <= size && bytes[size - held] >= 0x80; held++) {
        uint8_t byte = bytes[size - held];
        if (byte >= 0xC0) {
            size_t whole_size = 2u + (byte >= 0xE0) + (byte >= 0xF0);
            return held < whole_size ? held : 0;
        }
    }
    return 0;
}

static void pass_on(void *unused) {
    (void)unused;
    uint8_t piece[PIECE_SIZE];
    wchar_t units[PIECE_SIZE];
    size_t held = 0;
    for (int got; (got = _read(relay.pipe_end, piece + held, (unsigned)(sizeof piece - held))) > 0;) {
        size_t size = held + (size_t)got;
        held = unfinished_size(piece, size);
        int count = MultiByteToWideChar(CP_UTF8, 0, (const char *)piece, (int)(size - held), units, PIECE_SIZE);
        WriteConsoleW(handle_of(&relay.console), units, (DWORD)count, &(DWORD){0}, NULL);
        memmove(piece, piece + size - held, held);
    }
}

static bool is_console(FILE *stream) {
    return GetConsoleMode(handle_of(&(os_file){.handle = _get_osfhandle(_fileno(stream))}), &(DWORD){0});
}

void relay_start(void) {
    bool wants_output = is_console(stdout), wants_errors = is_console(stderr);
    int ends[2];
    if ((!wants_output && !wants_errors) ||
        bpki_windows_open(L"CONOUT$", GENERIC_READ | GENERIC_WRITE, SHARE_ALL, OPEN_EXISTING, 0, &relay.console) != 0 ||
        _pipe(ends, PIECE_SIZE, _O_BINARY) != 0) {
        return;
    }
    relay.pipe_end = ends[0];
    relay.thread.run = pass_on;
    if (bpki_os_thread_start(&relay.thread)) {
        HANDLE console = handle_of(&relay.console);
        relay.takes_escapes = GetConsoleMode(console, &relay.former_mode) &&
                              SetConsoleMode(console, ENABLE_PROCESSED_OUTPUT | ENABLE_WRAP_AT_EOL_OUTPUT |
                                                          ENABLE_VIRTUAL_TERMINAL_PROCESSING);
        relay.has_output = wants_output && _dup2(ends[1], _fileno(stdout)) == 0;
        relay.has_errors = wants_errors && _dup2(ends[1], _fileno(stderr)) == 0;
    }
    _close(ends[1]);
}

void relay_finish(void) {
    if (!relay.has_output && !relay.has_errors) {
        return;
    }
    if (relay.has_output) {
        (void)fclose(stdout);
    }
    if (relay.has_errors) {
        (void)fclose(stderr);
    }
    bpki_os_thread_join(&relay.thread);
    if (relay.takes_escapes) {
        SetConsoleMode(handle_of(&relay.console), relay.former_mode);
    }
}

bool is_relayed(FILE *stream) {
    return stream == stdout ? relay.has_output : relay.has_errors;
}

bool relay_takes_escapes(void) {
    return relay.takes_escapes;
}
