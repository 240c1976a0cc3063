#include "packer/song/source/file_kinds.h"

#include "packer/song/base/path.h"

const char *const bpki_sound_extensions[] = {".wav", ".flac", ".ogg", ".mp3", NULL};
const char *const bpki_image_extensions[] = {".jpg", ".jpeg", ".gif", ".bmp", ".png", ".tga", NULL};
const char *const bpki_video_extensions[] = {".mp4",  ".wmv", ".m4v", ".webm", ".mpg",
                                             ".mpeg", ".m1v", ".m2v", ".avi",  NULL};

bool bpki_is_sidecar(const char *path) {
    return strncmp(bpki_base_name(path), "._", 2) == 0;
}

bool bpki_is_chart_name(const char *path) {
    static const char *const extensions[] = {".bms", ".bme", ".bml", ".pms", ".bmson", NULL};
    return bpki_has_extension(path, extensions) && !bpki_is_sidecar(path);
}

bool bpki_is_pack_name(const char *path) {
    return equals_in_any_case(bpki_extension(path), ".ck");
}

static bool is_whole_archive_name(const char *path) {
    static const char *const extensions[] = {".zip", ".7z",   ".rar", ".lzh",  ".lha", ".tar",
                                             ".tgz", ".tbz2", ".tbz", ".tzst", ".txz", NULL};
    static const char *const tar_endings[] = {".gz", ".bz2", ".xz", ".lzma", ".lz", ".lz4", ".zst", ".z", NULL};
    bool follows_tar = bpki_whole_extension(path) != bpki_extension(path);
    return bpki_has_extension(path, extensions) || (follows_tar && bpki_has_extension(path, tar_endings));
}

static bool is_number(const char *text, size_t least_length) {
    size_t length = strspn(text, "0123456789");
    return length >= least_length && length <= least_length + 1 && !text[length];
}

bool bpki_is_part_name(const char *path) {
    const char *extension = bpki_extension(path);
    static const char *const lettered[] = {".z", ".zx", ".r"};
    for (size_t i = 0; i < COUNT_OF(lettered); i++) {
        const char *rest = after_word(extension, lettered[i]);
        if (rest && is_number(rest, 2)) {
            return true;
        }
    }
    if (!*extension || !is_number(extension + 1, 2)) {
        return false;
    }
    /* The end of what comes before the number is enough to tell. */
    char before[16] = {0};
    size_t length = (size_t)(extension - path), kept = length < sizeof before ? length : sizeof before - 1;
    memcpy(before, extension - kept, kept);
    return is_whole_archive_name(before);
}

bool bpki_is_archive_name(const char *path) {
    return !bpki_is_sidecar(path) && (is_whole_archive_name(path) || bpki_is_part_name(path));
}

static const char *next_component(const char *path) {
    const char *slash = strchr(path, '/');
    return slash ? slash + 1 : NULL;
}

static bool starts_with_component(const char *path, const char *name) {
    const char *rest = after_word(path, name);
    return rest && (!*rest || *rest == '/');
}

bool bpki_is_own_name(const char *path) {
    for (const char *at = path; at; at = next_component(at)) {
        if (starts_with_component(at, HISTORY_FOLDER) || starts_with_component(at, SOURCES_FILE)) {
            return true;
        }
    }
    return strcmp(bpki_extension(path), TEMPORARY_EXTENSION) == 0;
}

bool bpki_is_hidden_name(const char *path) {
    for (const char *at = path; at; at = next_component(at)) {
        if (*at == '.' && (strchr(at, '/') || (!bpki_is_sidecar(at) && strcmp(at, ".DS_Store") != 0))) {
            return true;
        }
    }
    return false;
}
