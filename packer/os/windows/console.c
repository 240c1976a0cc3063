#include "packer/os/console.h"
#include "packer/song/os/paths.h"
#include "packer/song/os/windows/system.h"

#include <conio.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <shlwapi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- Showing UTF-8 on a console. Changing the console's code page would do that too, but on Japanese and Korean
 * systems it also changes the font to one without those scripts. So the standard streams go into a pipe, and a thread
 * passes that on as UTF-16. */

#define PIECE_SIZE 4096u

static struct {
    os_file console;
    DWORD former_mode;
    bool takes_escapes; /* those of ANSI, as from Windows 10 on */
    bool has_output, has_errors;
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

/* Takes over whichever of standard output and standard error are a console. */
static void relay_start(void) {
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

/* Returns once all has been shown. Nothing may be printed after that. */
static void relay_finish(void) {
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

static bool is_relayed(FILE *stream) {
    return stream == stdout ? relay.has_output : relay.has_errors;
}

/* ---- The process. */

/* Windows ends a process five seconds after its window is closed. */
#define CLEAN_UP_MS 4500

static volatile LONG interrupt_count;

/* What main() is given has been through a code page, and has lost what that lacks. */
static bool read_unicode_arguments(int *count, char ***words) {
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *words = wide ? calloc((size_t)*count + 1, sizeof **words) : NULL;
    bool succeeded = *words != NULL;
    for (int i = 0; succeeded && i < *count; i++) {
        (*words)[i] = bpki_windows_utf8(wide[i]);
        succeeded = (*words)[i] != NULL;
    }
    LocalFree(wide);
    return succeeded;
}

bool os_start_command(int *count, char ***words) {
    relay_start();
    _setmode(_fileno(stdin), _O_BINARY);
    FILE *streams[] = {stdout, stderr};
    for (size_t i = 0; i < COUNT_OF(streams); i++) {
        _setmode(_fileno(streams[i]), _O_BINARY);
        (void)setvbuf(streams[i], NULL, _IOFBF, 1u << 14);
    }
    return read_unicode_arguments(count, words);
}

void os_end_command(void) {
    (void)fflush(stderr);
    relay_finish();
    if (interrupt_count) {
        ExitProcess(STATUS_CONTROL_C_EXIT);
    }
}

/* FindFirstFileW() also tries a file's short name, by which "*.bms" finds "a.bmson". */
static bool long_name_fits(const wchar_t *name, const wchar_t *pattern) {
    const wchar_t *separator = wcsrchr(pattern, '\\');
    return PathMatchSpecW(name, separator ? separator + 1 : pattern);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* Returns how many paths it has appended. */
static size_t append_matches(const char *pattern, word_list *paths) {
    size_t first = paths->count;
    int folder_length = (int)(bpki_disk_base_name(pattern) - pattern);
    byte_buffer names = {0};
    wchar_t *wide = bpki_os_wide_path(pattern);
    paths->failed |= !wide || bpki_windows_find(wide, long_name_fits, &names) == ENOMEM;
    for (byte_cursor rest = buffer_cursor(&names); rest.left > 0 && !paths->failed;) {
        char *path = bpki_format("%.*s%s", folder_length, pattern, take_text(&rest));
        paths->failed |= !path;
        ARRAY_ADD(*paths, path);
    }
    free(wide);
    bpki_buffer_free(&names);
    size_t count = paths->count - first;
    if (count > 1) {
        qsort(paths->items + first, count, sizeof(char *), compare_paths);
    }
    return count;
}

void os_expand_wildcards(char *word, word_list *paths) {
    /* Tab completion gives "C:\my song\", whose last backslash turns the quote into a character. No path has one. */
    size_t length = strlen(word);
    if (length > 0 && word[length - 1] == '"') {
        word[length - 1] = '\\';
    }
    if (!strpbrk(bpki_disk_base_name(word), "*?") || append_matches(word, paths) == 0) {
        ARRAY_ADD(*paths, word);
    }
}

/* A shell would share the console, and a program that runs the command hides it or takes its output. */
bool os_has_own_window(void) {
    DWORD processes[2];
    return GetConsoleProcessList(processes, COUNT_OF(processes)) == 1 && GetConsoleWindow() && is_relayed(stdout);
}

void os_wait_for_key(void) {
    FlushConsoleInputBuffer(GetStdHandle(STD_INPUT_HANDLE));
    _getch();
}

bool os_is_terminal(FILE *stream) {
    return is_relayed(stream) && relay.takes_escapes;
}

/* Runs on a thread of its own. The process ends at once if this returns FALSE, or for a closed window when it
 * returns. */
static BOOL WINAPI note_interrupt(DWORD event) {
    bool is_first = InterlockedIncrement(&interrupt_count) == 1;
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT) {
        Sleep(CLEAN_UP_MS);
    }
    return is_first;
}

void os_catch_interrupts(void) {
    static bool is_catching;
    if (!is_catching) {
        is_catching = SetConsoleCtrlHandler(note_interrupt, TRUE);
    }
}

bool os_is_interrupted(void) {
    return interrupt_count != 0;
}

bool os_go_to_background(void) {
    return false;
}

double os_seconds_now(void) {
    return (double)GetTickCount64() / 1e3;
}

os_error os_open_device(const char *path, FILE **stream) {
    wchar_t *wide = bpki_os_wide_path(path);
    *stream = wide ? _wfopen(wide, L"wb") : NULL;
    os_error failure = *stream ? 0 : errno;
    free(wide);
    return failure;
}
