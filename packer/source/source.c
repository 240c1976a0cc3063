#include "packer/source/source.h"

#include "chunkspec/format.h"
#include "packer/base/blame.h"
#include "packer/base/text.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

static void free_file(source_file *file) {
    free(file->name);
    free(file->disk_name);
    free(file->path);
}

bpk_result bpki_source_add(song_source *source, source_file file, bpk_error *error) {
    bpk_result result = BPK_OK;
    if (!file.disk_name || !bpki_buffer_reserve(&source->files, sizeof file)) {
        result = FAIL_MEMORY(error);
    } else if (source_count(source) == MAX_SONG_FILES && !source->is_tree) {
        result =
            FAIL_IN(error, source->label, BPK_ERROR_LIMIT, "the song passes the limit of %u files", MAX_SONG_FILES);
    }
    if (result == BPK_OK) {
        *source_at(source, source_count(source)) = file;
        source->files.size += sizeof file;
    } else {
        free_file(&file);
    }
    return result;
}

bpk_result bpki_source_move_files(song_source *source, song_source *from, bpk_error *error) {
    put_buffer(&source->left_out, &from->left_out);
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(from) && result == BPK_OK; i++) {
        result = bpki_source_add(source, *source_at(from, i), error);
        *source_at(from, i) = (source_file){0};
    }
    return result;
}

bpk_result bpki_list_packed_file(song_source *source, bpk_file_id id, bpk_error *error) {
    const pack_file *file = &source->pack->files[id];
    source_file listed = {.encoding = file->record.encoding, .size = file->info.size, .packed = id};
    listed.name = bpki_copy_text(file->info.name);
    if (listed.name) {
        listed.disk_name = bpki_copy_text(*file->record.disk_name ? file->record.disk_name : listed.name);
    }
    return bpki_source_add(source, listed, error);
}

bpk_result bpki_list_pack(song_source *source, bpk_error *error) {
    bpk_result result = BPK_OK;
    if (!source->pack) {
        result = blame_pack(bpk_pack_open_file(source->label, NULL, &source->pack, error), source->label, error);
    }
    for (bpk_file_id id = 0; result == BPK_OK && id < source->pack->summary->file_count; id++) {
        result = bpki_list_packed_file(source, id, error);
    }
    return result;
}

uint32_t bpki_source_search(const song_source *source, const char *name) {
    uint32_t low = 0, high = source_count(source);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (strcmp(source_at(source, middle)->name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

void bpki_source_filter(song_source *source, bool (*keep)(const source_file *file, uint32_t index, void *user),
                        void *user) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (keep(source_at(source, i), i, user)) {
            *source_at(source, kept++) = *source_at(source, i);
        } else {
            put_text(&source->left_out, source_at(source, i)->name);
            free_file(source_at(source, i));
        }
    }
    source->files.size = kept * sizeof(source_file);
}

static int compare_files(const void *left, const void *right) {
    const source_file *a = left, *b = right;
    bool both_are_named = a->name && b->name;
    int order = both_are_named ? strcmp(a->name, b->name) : !a->name - !b->name;
    /* Of two files with one name, the one that is spelt that way on disk goes first and keeps it. */
    if (order == 0 && both_are_named) {
        order = (strcmp(a->name, a->disk_name) != 0) - (strcmp(b->name, b->disk_name) != 0);
    }
    if (order == 0) {
        order = strcmp(a->disk_name, b->disk_name);
    }
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

void bpki_source_sort(song_source *source) {
    if (source_count(source) > 1) {
        qsort(source->files.data, source_count(source), sizeof(source_file), compare_files);
    }
}

void bpki_source_close(song_source *source) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        free_file(source_at(source, i));
    }
    bpki_buffer_free(&source->files);
    bpki_buffer_free(&source->left_out);
    bpk_pack_close(source->pack);
    if (source->spool) {
        bpki_os_file_close(source->spool);
        free(source->spool);
    }
    *source = empty_source(source->label, source->options);
}
