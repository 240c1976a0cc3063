/* What a competent game does with a song's folder: libsndfile and stb_image on each file, on several threads. */
#ifndef FOLDER_BASELINE_H
#define FOLDER_BASELINE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct baseline_file {
    char *path;
    bool is_image;
    void *decoded;
} baseline_file;

/* Decodes to 16-bit frames and RGBA8. Unless `keep`, each file is freed at once, as a verifier would. */
void load_from_folder(baseline_file *files, size_t count, unsigned threads, bool keep);

#endif
