/* The names and bytes of a folder's files, opened as a game opens it. */
#include "packer/song/os/paths.h"
#include "tests/fuzz/target.h"

#include <stdio.h>

/* A name that no disk takes, or that another file has in its way, makes no file. */
static void write_file(const char *folder, const char *name, byte_cursor bytes) {
    char *path = bpki_path_stays_inside(name) ? bpki_path_join(folder, name) : NULL;
    FILE *file = path && bpki_make_folder_above(path, NULL) == BPK_OK ? fopen(path, "wb") : NULL;
    if (file) {
        require(bytes.left == 0 || fwrite(bytes.at, 1, bytes.left, file) == bytes.left);
        require(fclose(file) == 0);
    }
    free(path);
}

bool fuzz_one(byte_cursor input) {
    test_song song = song_create();
    for (int count = 0; input.left > 0 && count < 16; count++) {
        const char *name = take_text(&input);
        byte_cursor bytes = take_blob(&input);
        if (!input.failed && strlen(name) < 200) {
            write_file(song.folder, name, bytes);
        }
    }
    bool has_played = play_song(song.folder);
    song_remove(&song);
    return has_played;
}

void fuzz_seeds(seed_taker take) {
    take(list_seed_song());
}
