#include "packer/library/song_files.h"

static void drop_index(song_files *files) {
    if (files->index.source) {
        bpki_name_index_close(&files->index);
    }
    files->index.source = NULL;
}

void bpki_song_files_close(song_files *files) {
    for (size_t i = 0; i < files->facts.count; i++) {
        bpki_named_files_free(&files->facts.items[i].named);
    }
    ARRAY_FREE(files->facts);
    drop_index(files);
}

file_facts *bpki_facts_of(song_files *files, uint32_t file) {
    assert(file < source_count(files->source));
    while (files->facts.count < source_count(files->source)) {
        if (!ARRAY_ADD(files->facts, (file_facts){0})) {
            return NULL;
        }
    }
    return &files->facts.items[file];
}

name_index *bpki_index_of(song_files *files) {
    if (!files->index.source || files->indexed_count != source_count(files->source)) {
        drop_index(files);
        bpki_name_index_open(&files->index, files->source);
        files->indexed_count = source_count(files->source);
    }
    return files->index.failed ? NULL : &files->index;
}

bpk_result bpki_digest_of(song_files *files, uint32_t file, file_digest *digest, bpk_error *error) {
    file_facts *facts = bpki_facts_of(files, file);
    if (!facts) {
        return FAIL_MEMORY(error);
    }
    bpk_result result = BPK_OK;
    if (!facts->has_digest) {
        song_reporter watcher = {.listener = files->listener, .source = files->source->label};
        result = bpki_digest_file(files->source, source_at(files->source, file), &watcher, &facts->digest, error);
        facts->has_digest = result == BPK_OK;
    }
    *digest = facts->digest;
    return result;
}

bpk_result bpki_named_by(song_files *files, uint32_t chart, named_files *named, bpk_error *error) {
    file_facts *facts = bpki_facts_of(files, chart);
    if (!facts) {
        return FAIL_MEMORY(error);
    }
    bpk_result result = BPK_OK;
    if (!facts->has_named) {
        bpki_named_files_free(&facts->named);
        result = bpki_list_named_files(files->source, source_at(files->source, chart), &facts->named, error);
        facts->has_named = result == BPK_OK;
    }
    *named = facts->named;
    return result;
}

bpk_result bpki_reach_of(song_files *files, uint32_t chart, chart_reach *reach, bool *is_named, bpk_error *error) {
    *reach = (chart_reach){0};
    named_files named;
    bpk_result result = bpki_named_by(files, chart, &named, error);
    if (result != BPK_OK) {
        return result;
    }
    name_index *index = bpki_index_of(files);
    if (index) {
        *reach = bpki_reach_in(index, source_at(files->source, chart)->name, &named, is_named);
    }
    return index && !index->failed ? BPK_OK : FAIL_MEMORY(error);
}
