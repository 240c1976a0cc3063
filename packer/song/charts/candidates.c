#include "packer/song/charts/candidates.h"

#include "packer/song/base/path.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* Of names that differ only in case. It bounds the work for each name in a chart. */
#define MAX_TWINS 8u

static bool open_keys(key_index *keys, const song_source *source) {
    keys->next = bpki_allocate(NULL, source_count(source), sizeof *keys->next, NULL);
    for (uint32_t i = 0; keys->next && i < source_count(source); i++) {
        keys->next[i] = BPK_NO_FILE;
    }
    return keys->next != NULL;
}

static void close_keys(key_index *keys) {
    bpki_table_free(&keys->first);
    free(keys->next);
    keys->next = NULL;
}

/* Returns false for lack of memory. */
static bool add_key(key_index *keys, const char *name, bpk_file_id file) {
    char *key = bpki_name_key(name);
    if (!key) {
        return false;
    }
    bpk_file_id twin = bpki_table_add(&keys->first, key, strlen(key), file);
    free(key);
    for (uint32_t count = 1; !keys->first.failed && twin != file && count < MAX_TWINS; count++) {
        if (keys->next[twin] == BPK_NO_FILE) {
            keys->next[twin] = file;
        }
        twin = keys->next[twin];
    }
    return !keys->first.failed;
}

void bpki_name_index_open(name_index *index, const song_source *source) {
    *index = (name_index){.source = source, .has_only_ascii = true};
    index->failed = !open_keys(&index->by_key, source);
    for (uint32_t i = 0; i < source_count(source) && !index->failed; i++) {
        const char *name = source_at(source, i)->name;
        bpki_table_add(&index->by_name, name, strlen(name), i);
        index->has_only_ascii &= is_ascii(name);
        index->failed = !add_key(&index->by_key, name, i) || index->by_name.failed;
    }
}

void bpki_name_index_close(name_index *index) {
    bpki_table_free(&index->by_name);
    close_keys(&index->by_key);
    for (unsigned garbling = 0; garbling < GARBLING_COUNT; garbling++) {
        close_keys(&index->by_ungarbled_key[garbling]);
    }
}

static void index_ungarbled_names(name_index *index, unsigned garbling) {
    key_index *keys = &index->by_ungarbled_key[garbling];
    index->failed |= !open_keys(keys, index->source);
    for (uint32_t i = 0; i < source_count(index->source) && !index->failed; i++) {
        const char *name = source_at(index->source, i)->name;
        byte_buffer meant = {0};
        if (!is_ascii(name) && bpki_ungarble(text_cursor(name), garbling, &meant)) {
            index->failed = !add_key(keys, (const char *)meant.data, i);
        }
        index->failed |= meant.failed;
        bpki_buffer_free(&meant);
    }
}

/* The search for one path in one folder. */
typedef struct path_search {
    name_index *index;
    const key_index *keys;
    uint8_t role;
    file_candidate traits; /* that all which it finds have */
    candidate_list *found;
    char *path, *key;
} path_search;

static void add_candidate(const path_search *search, bpk_file_id file, bool other_extension) {
    for (size_t i = 0; i < search->found->count; i++) {
        if (search->found->items[i].file == file) {
            return;
        }
    }
    const char *name = source_at(search->index->source, file)->name;
    file_candidate candidate = search->traits;
    candidate.file = file;
    candidate.other_extension = other_extension;
    if (other_extension) {
        candidate.other_case = strncmp(name, search->path, stem_length_of(search->path)) != 0;
    } else {
        candidate.other_case = strcmp(name, search->path) != 0;
    }
    ARRAY_ADD(*search->found, candidate);
}

/* Adds the files that have this key, and first the one whose name is just `name`. */
static void add_twins(const path_search *search, const char *key, const char *name) {
    bool other_extension = strcmp(key, search->key) != 0;
    bpk_file_id twin = bpki_table_find(&search->keys->first, key, strlen(key));
    bpk_file_id exact = bpki_table_find(&search->index->by_name, name, strlen(name));
    if (exact != BPK_NO_FILE) {
        add_candidate(search, exact, other_extension);
    }
    for (; twin != BPK_NO_FILE; twin = search->keys->next[twin]) {
        add_candidate(search, twin, other_extension);
    }
}

/* Returns malloc's memory, or NULL. */
static char *with_extension(const char *path, const char *extension, bool appends) {
    byte_buffer changed = {0};
    put_bytes(&changed, path, appends ? strlen(path) : stem_length_of(path));
    put_bytes(&changed, extension, strlen(extension));
    return bpki_finish_text(&changed);
}

static void try_extensions(const path_search *search, const char *const *extensions, bool appends) {
    for (; *extensions; extensions++) {
        char *key = with_extension(search->key, *extensions, appends);
        char *name = with_extension(search->path, *extensions, appends);
        if (key && name) {
            add_twins(search, key, strcmp(key, search->key) == 0 ? search->path : name);
        } else {
            search->index->failed = true;
        }
        free(key);
        free(name);
    }
}

static void try_sounds(path_search *search) {
    static const char *const bemuse_extensions[] = {".m4a", NULL};
    add_twins(search, search->key, search->path);
    try_extensions(search, bpki_sound_extensions, false);
    try_extensions(search, bpki_sound_extensions, true);
    search->traits.is_only_spare = true;
    try_extensions(search, bemuse_extensions, false);
}

static void try_visuals(const path_search *search) {
    bool is_video = bpki_has_extension(search->path, bpki_video_extensions);
    const char *const *declared_kind = is_video ? bpki_video_extensions : bpki_image_extensions;
    const char *const *other_kind = is_video ? bpki_image_extensions : bpki_video_extensions;
    /* A video waits for its turn: authors ship a better one beside the one that they name for old players. */
    if (!is_video) {
        add_twins(search, search->key, search->path);
    }
    try_extensions(search, declared_kind, false);
    try_extensions(search, other_kind, false);
    try_extensions(search, declared_kind, true);
    try_extensions(search, other_kind, true);
}

/* `folder` is empty, or ends with '/'. */
static void search_folder(path_search search, byte_cursor folder, const char *name) {
    search.path = bpki_format("%.*s%s", (int)folder.left, (const char *)folder.at, name);
    search.index->failed |= !search.path;
    if (search.path && bpki_path_tidy(search.path)) {
        search.key = bpki_name_key(search.path);
        search.index->failed |= !search.key;
    }
    if (search.key && search.role == ROLE_SOUND) {
        try_sounds(&search);
    } else if (search.key && search.role == ROLE_VISUAL) {
        try_visuals(&search);
    } else if (search.key) {
        add_twins(&search, search.key, search.path);
    }
    free(search.path);
    free(search.key);
}

static void search_both_folders(path_search search, byte_cursor chart_folder, const char *name) {
    search_folder(search, chart_folder, name);
    if (chart_folder.left > 0) {
        search.traits.is_not_beside_chart = true;
        search_folder(search, text_cursor(""), name);
    }
}

static void search_garbled(path_search search, unsigned garbling, byte_cursor chart_folder, const char *name) {
    search.keys = &search.index->by_ungarbled_key[garbling];
    search.traits.is_garbled = true;
    if (!search.keys->next) {
        index_ungarbled_names(search.index, garbling);
    }
    /* The same unzip has named the chart's own folder. */
    byte_buffer meant = {0};
    if (chart_folder.left > 0 && bpki_ungarble(chart_folder, garbling, &meant)) {
        chart_folder = text_cursor((const char *)meant.data);
    }
    search.index->failed |= meant.failed;
    if (!search.index->failed) {
        search_both_folders(search, chart_folder, name);
    }
    bpki_buffer_free(&meant);
}

void bpki_list_candidates(name_index *index, const file_reference *reference, const char *name, candidate_list *found) {
    if (has_drive_letter(name)) {
        return;
    }
    path_search search = {.index = index, .keys = &index->by_key, .role = reference->role, .found = found};
    byte_cursor chart_folder = cursor_over(reference->chart, *name == '/' ? 0 : folder_length_of(reference->chart));
    search_both_folders(search, chart_folder, name);
    bool may_be_garbled = !index->has_only_ascii && !is_ascii(name);
    for (unsigned garbling = 0; may_be_garbled && garbling < GARBLING_COUNT && found->count == 0; garbling++) {
        search_garbled(search, garbling, chart_folder, name);
    }
    index->failed |= found->failed;
}
