/* Does to a command what only a Windows program can. It exits with the command's status.
 *
 *     desktop hold PACK COMMAND_LINE         runs it while the runtime has PACK open, as a game would
 *     desktop window TEXT COMMAND_LINE       runs it in a console of its own, as Explorer does; once that shows TEXT,
 *                                            prints the screen and presses a key
 *     desktop interrupt TEXT COMMAND_LINE    the same, but presses Ctrl-C */
#include <bmspack/pack.h>

#include <stdio.h>
#include <stdlib.h>
#include <windows.h>

#define PATIENCE_MS 60000
#define PAUSE_MS 20
#define SCREEN_SIZE 32768
#define STATUS_GAVE_UP 99

static _Noreturn void give_up(const char *why) {
    (void)fprintf(stderr, "desktop: %s (error %lu)\n", why, GetLastError());
    exit(STATUS_GAVE_UP);
}

static const char *utf8_of(const wchar_t *text) {
    static char utf8[3 * SCREEN_SIZE];
    WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, sizeof utf8, NULL, NULL);
    return utf8;
}

static PROCESS_INFORMATION start(wchar_t *command_line, DWORD flags) {
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    if (!CreateProcessW(NULL, command_line, NULL, NULL, flags == 0, flags, NULL, NULL, &startup, &process)) {
        give_up("the command does not start");
    }
    return process;
}

static bool has_ended(const PROCESS_INFORMATION *process, DWORD within_ms) {
    return WaitForSingleObject(process->hProcess, within_ms) == WAIT_OBJECT_0;
}

static int finish(const PROCESS_INFORMATION *process) {
    DWORD status;
    if (!has_ended(process, PATIENCE_MS) || !GetExitCodeProcess(process->hProcess, &status)) {
        TerminateProcess(process->hProcess, STATUS_GAVE_UP);
        give_up("the command does not end");
    }
    if (status == STATUS_CONTROL_C_EXIT) {
        printf("\nended by Ctrl-C\n");
    }
    return (int)(status & 0xFF);
}

static HANDLE open_console(const wchar_t *name) {
    return CreateFileW(name, GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0,
                       NULL);
}

/* Joins the command's console, and stays if that shows the text. */
static bool shows(const PROCESS_INFORMATION *process, const wchar_t *text) {
    static wchar_t screen[SCREEN_SIZE];
    FreeConsole();
    if (!AttachConsole(process->dwProcessId)) {
        return false;
    }
    HANDLE output = open_console(L"CONOUT$");
    DWORD length = 0;
    ReadConsoleOutputCharacterW(output, screen, SCREEN_SIZE - 1, (COORD){0, 0}, &length);
    CloseHandle(output);
    screen[length] = L'\0';
    if (!wcsstr(screen, text)) {
        FreeConsole();
        return false;
    }
    (void)fputs(utf8_of(screen), stdout);
    return true;
}

static void press_a_key(void) {
    INPUT_RECORD press = {.EventType = KEY_EVENT};
    press.Event.KeyEvent = (KEY_EVENT_RECORD){.bKeyDown = TRUE, .wRepeatCount = 1, .uChar.UnicodeChar = L' '};
    WriteConsoleInputW(open_console(L"CONIN$"), &press, 1, &(DWORD){0});
}

static int run_in_window(const wchar_t *text, wchar_t *command_line, bool interrupts) {
    PROCESS_INFORMATION process = start(command_line, CREATE_NEW_CONSOLE);
    SetConsoleCtrlHandler(NULL, TRUE);
    /* The command must find itself alone in its console first. */
    for (DWORD waited = 0, pause = interrupts ? PAUSE_MS : 3000; waited < PATIENCE_MS; waited += pause) {
        if (has_ended(&process, pause)) {
            give_up("the window closed too soon");
        }
        if (shows(&process, text)) {
            break;
        }
    }
    if (interrupts) {
        GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
    } else {
        press_a_key();
    }
    return finish(&process);
}

static int run_holding(const wchar_t *path, wchar_t *command_line) {
    bpk_pack *pack;
    if (bpk_pack_open_file(utf8_of(path), NULL, &pack, NULL) != BPK_OK) {
        give_up("the pack does not open");
    }
    PROCESS_INFORMATION process = start(command_line, 0);
    int status = finish(&process);
    bpk_pack_close(pack);
    return status;
}

int main(void) {
    int count;
    wchar_t **words = CommandLineToArgvW(GetCommandLineW(), &count);
    if (!words || count != 4) {
        give_up("wrong usage");
    }
    if (wcscmp(words[1], L"hold") == 0) {
        return run_holding(words[2], words[3]);
    }
    return run_in_window(words[2], words[3], wcscmp(words[1], L"interrupt") == 0);
}
