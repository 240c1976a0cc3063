#include "packer/song/source/song_rules.h"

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

void bpki_songs_note_file(song_finder *finder, const char *name) {
    if (bpki_is_chart_name(name)) {
        bpki_table_add(&finder->chart_folders, name, folder_length_of(name), 0);
    }
}

bool bpki_songs_find(const song_finder *finder, const char *name, size_t *root_length) {
    *root_length = 0;
    while (bpki_table_find(&finder->chart_folders, name, *root_length) == NOT_IN_TABLE) {
        const char *slash = strchr(name + *root_length, '/');
        if (!slash) {
            return false;
        }
        *root_length = (size_t)(slash - name) + 1;
    }
    return true;
}

bpk_result bpki_songs_close(song_finder *finder, bpk_error *error) {
    bool failed = finder->chart_folders.failed;
    bpki_table_free(&finder->chart_folders);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}
