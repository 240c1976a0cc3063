#include "tests/bench/folder_baseline.h"

#include "runtime/codecs/samples.h"

#include <malloc.h>
#include <pthread.h>
#include <sndfile.h>
#include <stdatomic.h>
#include <stdlib.h>

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

#define PIECE_SAMPLES 8192

typedef struct baseline_job {
    baseline_file *files;
    size_t count;
    _Atomic size_t next;
    bool keep;
} baseline_job;

/* Through floats, since libsndfile's 16-bit reads wrap loud Vorbis; plain PCM takes the quicker direct way. */
static void *load_sound(const char *path) {
    SF_INFO info = {0};
    SNDFILE *sound = sf_open(path, SFM_READ, &info);
    if (!sound) {
        return NULL;
    }
    size_t total = (size_t)info.frames * (size_t)info.channels, done = 0;
    int16_t *samples = malloc(total * sizeof *samples + 1);
    int encoding = info.format & SF_FORMAT_SUBMASK;
    if (encoding == SF_FORMAT_PCM_16 || encoding == SF_FORMAT_PCM_U8) {
        done = (size_t)sf_read_short(sound, samples, (sf_count_t)total);
    }
    float piece[PIECE_SAMPLES];
    for (size_t count = 1; done < total && count > 0; done += count) {
        count = (size_t)(sf_readf_float(sound, piece, PIECE_SAMPLES / info.channels) * info.channels);
        count = count < total - done ? count : total - done;
        for (size_t i = 0; i < count; i++) {
            samples[done + i] = sample_to_s16(piece[i]);
        }
    }
    sf_close(sound);
    return samples;
}

static void *work(void *argument) {
    baseline_job *job = argument;
    for (size_t i; (i = job->next++) < job->count;) {
        baseline_file *file = &job->files[i];
        int width, height, components;
        file->decoded =
            file->is_image ? stbi_load(file->path, &width, &height, &components, 4) : load_sound(file->path);
        if (!job->keep) {
            free(file->decoded);
        }
    }
    return NULL;
}

void load_from_folder(baseline_file *files, size_t count, unsigned threads, bool keep) {
    /* As the command has them, so that neither side of a ratio gains by its allocator. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
    baseline_job job = {files, count, 0, keep};
    pthread_t others[64];
    for (unsigned i = 1; i < threads; i++) {
        pthread_create(&others[i], NULL, work, &job);
    }
    work(&job);
    for (unsigned i = 1; i < threads; i++) {
        pthread_join(others[i], NULL);
    }
}
