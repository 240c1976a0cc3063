#include "packer/os/console.h"

#include "packer/os/windows/relay.h"
#include "packer/song/os/paths.h"
#include "packer/song/os/windows/system.h"

#include <conio.h>
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>
#include <shlwapi.h>
#include <stdlib.h>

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
static size_t append_matches(const char *pattern, byte_buffer *paths) {
    size_t first = ITEM_COUNT(*paths, char *);
    int folder_length = (int)(bpki_disk_base_name(pattern) - pattern);
    byte_buffer names = {0};
    wchar_t *wide = bpki_os_wide_path(pattern);
    paths->failed |= !wide || bpki_windows_find(wide, long_name_fits, &names) == ENOMEM;
    for (byte_cursor rest = buffer_cursor(&names); rest.left > 0 && !paths->failed;) {
        char *path = bpki_format("%.*s%s", folder_length, pattern, take_text(&rest));
        paths->failed |= !path;
        put_bytes(paths, &path, sizeof path);
    }
    free(wide);
    bpki_buffer_free(&names);
    size_t count = ITEM_COUNT(*paths, char *) - first;
    if (count > 1) {
        qsort(ITEMS(*paths, char *) + first, count, sizeof(char *), compare_paths);
    }
    return count;
}

void os_expand_wildcards(char *word, byte_buffer *paths) {
    /* Tab completion gives "C:\my song\", whose last backslash turns the quote into a character. No path has one. */
    size_t length = strlen(word);
    if (length > 0 && word[length - 1] == '"') {
        word[length - 1] = '\\';
    }
    if (!strpbrk(bpki_disk_base_name(word), "*?") || append_matches(word, paths) == 0) {
        put_bytes(paths, &word, sizeof word);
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
    return is_relayed(stream) && relay_takes_escapes();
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
