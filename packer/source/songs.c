#include "packer/source/songs.h"

#include "packer/base/path.h"
#include "packer/source/file_kind.h"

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
