#include "packer/os/programs.h"

#include "packer/song/base/text.h"
#include "packer/song/os/windows/system.h"

#include <stdlib.h>

#define LONGEST_PATH 32768u
#define MS_FROM_1601_TO_1970 11644473600000

const char bpki_os_program_extension[] = ".exe";
const name_rules bpki_os_portable_names = {
    .is_like_windows = true, .ignores_case = true, .needs_unicode = true, .counts_utf16 = true, .max_length = 255};

os_error bpki_os_own_program(char **path) {
    wchar_t *wide = calloc(LONGEST_PATH, sizeof *wide);
    os_error failure = wide ? failure_of(GetModuleFileNameW(NULL, wide, LONGEST_PATH) != 0) : ENOMEM;
    char *given = failure ? NULL : bpki_windows_utf8(wide);
    if (!failure) {
        failure = given ? bpki_os_real_path(given, path) : ENOMEM;
    }
    free(given);
    free(wide);
    return failure;
}

bool bpki_os_fits_code_page(const char *path) {
    if (is_ascii(path) || GetACP() == CP_UTF8) {
        return true;
    }
    wchar_t *wide = bpki_os_wide_text(path);
    BOOL is_lossy = TRUE;
    bool fits = wide && WideCharToMultiByte(CP_ACP, WC_NO_BEST_FIT_CHARS, wide, -1, NULL, 0, NULL, &is_lossy) > 0;
    free(wide);
    return fits && !is_lossy;
}

char *bpki_os_plain_program_folder(const char **variable) {
    /* The first is the user's own, but has the user's name in it. */
    static const struct {
        const char *name;
        const wchar_t *wide_name;
    } variables[] = {{"LOCALAPPDATA", L"LOCALAPPDATA"}, {"ProgramData", L"ProgramData"}};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const wchar_t *value = _wgetenv(variables[i].wide_name);
        char *folder = value ? bpki_windows_utf8(value) : NULL;
        /* Java ends the agent's path at an equals sign. */
        if (folder && bpki_os_fits_code_page(folder) && !strchr(folder, '=')) {
            *variable = variables[i].name;
            return folder;
        }
        free(folder);
    }
    return NULL;
}

bool bpki_os_mark_read_only(const char *path, bool is_read_only) {
    wchar_t *wide = bpki_os_wide_path(path);
    DWORD marks = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    bool is_change = marks != INVALID_FILE_ATTRIBUTES && ((marks & FILE_ATTRIBUTE_READONLY) != 0) != is_read_only &&
                     SetFileAttributesW(wide, marks ^ FILE_ATTRIBUTE_READONLY);
    free(wide);
    return is_change;
}

int64_t bpki_os_stamp_ms(uint64_t change_stamp) {
    return (int64_t)(change_stamp / 10000) - MS_FROM_1601_TO_1970;
}

void bpki_os_sleep(uint32_t ms) {
    Sleep(ms);
}
