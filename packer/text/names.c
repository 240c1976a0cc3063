#include "packer/text/names.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

const char *const bpki_sound_extensions[] = {".wav", ".flac", ".ogg", ".mp3", NULL};
const char *const bpki_image_extensions[] = {".jpg", ".jpeg", ".gif", ".bmp", ".png", ".tga", NULL};
const char *const bpki_video_extensions[] = {".mp4",  ".wmv", ".m4v", ".webm", ".mpg",
                                             ".mpeg", ".m1v", ".m2v", ".avi",  NULL};

char *bpki_format(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

char *bpki_path_join(const char *folder, const char *name) {
    bool needs_slash = *folder && *name && folder[strlen(folder) - 1] != '/';
    return bpki_format("%s%s%s", folder, needs_slash ? "/" : "", name);
}

const char *bpki_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *bpki_extension(const char *path) {
    const char *dot = strrchr(bpki_base_name(path), '.');
    return dot ? dot : path + strlen(path);
}

static char ascii_lower(char character) {
    return (char)(character >= 'A' && character <= 'Z' ? character + ('a' - 'A') : character);
}

bool bpki_has_extension(const char *path, const char *const *extensions) {
    const char *extension = bpki_extension(path);
    for (; *extensions; extensions++) {
        size_t same = 0;
        while (extension[same] && ascii_lower(extension[same]) == (*extensions)[same]) {
            same++;
        }
        if (!extension[same] && !(*extensions)[same]) {
            return true;
        }
    }
    return false;
}

bool bpki_is_sidecar(const char *path) {
    return strncmp(bpki_base_name(path), "._", 2) == 0;
}

bool bpki_is_chart_name(const char *path) {
    static const char *const extensions[] = {".bms", ".bme", ".bml", ".pms", ".bmson", NULL};
    return bpki_has_extension(path, extensions) && !bpki_is_sidecar(path);
}

bool bpki_is_archive_name(const char *path) {
    static const char *const extensions[] = {".zip", ".7z", ".rar", NULL};
    return bpki_has_extension(path, extensions);
}

/* True for "", "." and "..", whose lengths tell them apart. */
static bool is_dots(const char *component, size_t length) {
    return length <= 2 && strncmp(component, "..", length) == 0;
}

bool bpki_path_stays_inside(const char *path) {
    for (;; path++) {
        size_t length = strcspn(path, "/");
        if (is_dots(path, length)) {
            return false;
        }
        path += length;
        if (!*path) {
            return true;
        }
    }
}

bool bpki_path_tidy(char *path) {
    size_t kept = 0;
    for (const char *next = path; *next;) {
        size_t length = strcspn(next, "/");
        const char *component = next;
        next += length + (next[length] == '/');
        if (!is_dots(component, length)) {
            if (kept > 0) {
                path[kept++] = '/';
            }
            memmove(path + kept, component, length);
            kept += length;
        } else if (length == 2) {
            if (kept == 0) {
                return false;
            }
            while (--kept > 0 && path[kept] != '/') {
            }
        }
    }
    path[kept] = '\0';
    return true;
}

void bpki_turn_backslashes(char *path) {
    while ((path = strchr(path, '\\'))) {
        *path = '/';
    }
}

static bool is_ascii(const char *text) {
    while (*text && (unsigned char)*text < 0x80) {
        text++;
    }
    return !*text;
}

/* A name that utf8proc refuses stays as it is. */
static char *normalise(const char *name, int options) {
    utf8proc_uint8_t *result = NULL;
    if (!is_ascii(name)) {
        options |= UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
        utf8proc_map((const utf8proc_uint8_t *)name, 0, &result, (utf8proc_option_t)options);
    }
    return result ? (char *)result : strdup(name);
}

char *bpki_name_nfc(const char *name) {
    return normalise(name, 0);
}

char *bpki_name_key(const char *name) {
    /* One Shift-JIS character that converters turn into either. */
    static const char wave_dash[3] = "\xE3\x80\x9C", full_width_tilde[3] = "\xEF\xBD\x9E";
    char *key = normalise(name, UTF8PROC_CASEFOLD);
    for (char *at = key; at && *at; at++) {
        *at = (char)(*at == '\\' ? '/' : ascii_lower(*at));
        if (strncmp(at, wave_dash, sizeof wave_dash) == 0) {
            memcpy(at, full_width_tilde, sizeof full_width_tilde);
        }
    }
    return key;
}
