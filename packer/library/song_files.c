#include "packer/library/song_files.h"

#include "chunkspec/base/deflate.h"
#include "packer/encode/encode.h"
#include "packer/input/packed_file.h"
#include "packer/song/base/path.h"
#include "packer/song/text/name_key.h"

/* ---- Traits. */

/* Where a title goes on to name the difficulty, as in "Song [HYPER]", "Song -Another-" and "Song ~mix~". */
static size_t core_length(const char *title) {
    static const char *const openings[] = {" -", " /", "\xE3\x80\x90", "\xE3\x80\x9C", "\xE3\x80\x8C", "\xE3\x80\x8E"};
    size_t length = strlen(title), core = *title ? 1 + strcspn(title + 1, "[(<{~\"") : 0;
    for (size_t i = 0; i <= COUNT_OF(openings) && core > 0; i++) {
        const char *found = i < COUNT_OF(openings)     ? strstr(title + 1, openings[i])
                            : title[length - 1] == '-' ? strchr(title + 1, '-')
                                                       : NULL;
        core = found && (size_t)(found - title) < core ? (size_t)(found - title) : core;
    }
    return core;
}

/* Keeps the letters and digits, with one blank for whatever parts them. */
static void copy_words(const char *text, size_t length, char *words, size_t size) {
    size_t used = 0;
    bool is_parted = false;
    for (size_t i = 0; i < length && used + 2 < size; i++) {
        bool is_kept = (text[i] >= 'a' && text[i] <= 'z') || is_digit(text[i]) || (unsigned char)text[i] >= 0x80;
        if (is_kept && is_parted && used > 0) {
            words[used++] = ' ';
        }
        if (is_kept) {
            words[used++] = text[i];
        }
        is_parted = !is_kept;
    }
    words[used] = '\0';
}

static void read_title(const char *title, chart_traits *traits) {
    title += strspn(title, " ");
    const char *tag_end = *title == '[' ? strchr(title, ']') : NULL;
    if (tag_end && tag_end[1 + strspn(tag_end + 1, " ")]) {
        title = tag_end + 1 + strspn(tag_end + 1, " ");
    }
    size_t length = core_length(title);
    copy_words(title, length, traits->title, sizeof traits->title);
    if (!*traits->title) {
        /* It is all signs. */
        memcpy(traits->title, title, length < sizeof traits->title ? length : sizeof traits->title - 1);
    }
}

static void read_artist(const char *artist, chart_traits *traits) {
    size_t length = strcspn(artist, "/");
    const char *charter = strstr(artist, "obj");
    copy_words(artist, charter && (size_t)(charter - artist) < length ? (size_t)(charter - artist) : length,
               traits->artist, sizeof traits->artist);
}

bool bpki_traits_of_summary(const bpk_chart_summary *chart, chart_traits *traits) {
    *traits = (chart_traits){.bpm = chart->bpm,
                             .main_bpm = chart->has_statistics ? chart->main_bpm : chart->bpm,
                             .length_us = chart->length_us};
    memcpy(traits->digest.bytes, chart->sha256, DIGEST_SIZE);
    byte_buffer keys = {0};
    bpki_put_search_key(&keys, chart->title);
    put_u8(&keys, 0);
    size_t title_size = keys.size;
    bpki_put_search_key(&keys, chart->artist);
    put_u8(&keys, 0);
    bool has_memory = !keys.failed;
    if (has_memory) {
        traits->whole_title =
            bpki_crc32(bpki_crc32(0, keys.data, title_size), (const uint8_t *)chart->subtitle, strlen(chart->subtitle));
        read_title((const char *)keys.data, traits);
        read_artist((const char *)keys.data + title_size, traits);
    }
    bpki_buffer_free(&keys);
    return has_memory;
}

char *bpki_sound_key(const char *name) {
    const char *base = bpki_base_name(name);
    /* A library has millions of names, and nearly all are ASCII. */
    char *key = is_ascii(base) ? bpki_copy_text(base) : bpki_name_key(base);
    for (char *at = key; at && *at; at++) {
        *at = ascii_lower(*at);
    }
    if (key && bpki_has_extension(key, bpki_sound_extensions)) {
        key[stem_length_of(key)] = '\0';
    }
    return key;
}

/* ---- Facts. */

static void free_facts(file_facts *facts) {
    bpki_named_files_free(&facts->named);
    free(facts->traits);
    *facts = (file_facts){0};
}

static void drop_index(song_files *files) {
    if (files->index.source) {
        bpki_name_index_close(&files->index);
    }
    files->index.source = NULL;
}

void bpki_song_files_close(song_files *files) {
    for (size_t i = 0; i < files->facts.count; i++) {
        free_facts(&files->facts.items[i]);
    }
    ARRAY_FREE(files->facts);
    bpki_table_free(&files->names);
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
        /* Often only the title reads in two ways. */
        byte_buffer *readings = facts->named.readings;
        if (readings[1].size > 0 && readings[1].size == readings[0].size &&
            memcmp(readings[0].data, readings[1].data, readings[1].size) == 0) {
            readings[1].size = 0;
        }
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

static const bpk_chart_summary *packed_summary_of(const song_source *source, const source_file *file) {
    const bpk_summary *song = file->packed == BPK_NO_FILE ? NULL : bpk_pack_summary(source->pack);
    for (uint32_t i = 0; song && i < song->chart_count; i++) {
        if (strcmp(bpk_summary_chart(song, i)->name, file->name) == 0) {
            return bpk_summary_chart(song, i);
        }
    }
    return NULL;
}

/* Returns false for lack of memory. */
static bool count_played(const bpk_chart *chart, chart_reach *played) {
    bool *is_counted = bpki_allocate_zeroed(NULL, bpk_chart_get_info(chart)->sound_slot_count, sizeof(bool), NULL);
    const bpk_object *object;
    for (uint32_t i = 0; is_counted && (object = bpk_chart_object(chart, i)); i++) {
        const bpk_sound_slot *slot = object->kind <= BPK_OBJECT_BGM ? bpk_chart_sound_slot(chart, object->id) : NULL;
        if (slot && !is_counted[object->id]) {
            is_counted[object->id] = true;
            played->sound_count++;
            played->found_count += slot->file != BPK_NO_FILE;
        }
    }
    bool has_memory = is_counted != NULL;
    free(is_counted);
    return has_memory;
}

static bpk_result read_traits(const song_source *source, const source_file *file, chart_traits *traits,
                              bpk_error *error) {
    const bpk_chart_summary *summary = packed_summary_of(source, file);
    if (summary) {
        return bpki_traits_of_summary(summary, traits) ? BPK_OK : FAIL_MEMORY(error);
    }
    song_reporter silent = {.source = source->label, .muted = true};
    file_resolver resolver;
    compiled_chart compiled = {0};
    bpk_chart *chart = NULL;
    bpk_result result = bpki_resolver_open(&resolver, source, &silent, error);
    resolver.trusts_names = true;
    result = result == BPK_OK ? bpki_read_and_compile(&resolver, file, &compiled, &chart, error) : result;
    if (result == BPK_OK &&
        !(bpki_traits_of_summary(&compiled.summary, traits) && count_played(chart, &traits->played))) {
        result = FAIL_MEMORY(error);
    }
    bpk_chart_close(chart);
    bpki_compiled_chart_free(&compiled);
    bpki_resolver_close(&resolver);
    return result;
}

bpk_result bpki_traits_of(song_files *files, uint32_t chart, chart_traits *traits, bpk_error *error) {
    file_facts *facts = bpki_facts_of(files, chart);
    if (!facts) {
        return FAIL_MEMORY(error);
    }
    if (facts->traits) {
        *traits = *facts->traits;
        return BPK_OK;
    }
    const source_file *file = source_at(files->source, chart);
    bpk_result result = file->read ? read_traits(files->source, file, traits, error)
                                   : FAIL(error, BPK_ERROR_SOURCE, "the chart cannot be read");
    if (result != BPK_OK) {
        return result;
    }
    facts->traits = malloc(sizeof *traits);
    if (!facts->traits) {
        return FAIL_MEMORY(error);
    }
    *facts->traits = *traits;
    facts->digest = traits->digest;
    facts->has_digest = true;
    return BPK_OK;
}

bpk_result bpki_try_traits(song_files *files, uint32_t file, chart_traits *traits, bool *is_read, bpk_error *error) {
    bpk_result result = is_chart_at(files, file) ? bpki_traits_of(files, file, traits, error) : BPK_ERROR_SOURCE;
    *is_read = result == BPK_OK;
    return result == BPK_ERROR_SOURCE || result == BPK_ERROR_LIMIT ? BPK_OK : result;
}

/* ---- Two songs. */

/* With its NUL a key is like no name. */
bpk_result bpki_find_namesake(song_files *files, const char *name, uint32_t *namesake, bpk_error *error) {
    for (; files->named_count < source_count(files->source); files->named_count++) {
        const char *own = source_at(files->source, files->named_count)->name;
        char *key = bpki_name_key(own);
        files->names.failed |= !key;
        bpki_table_add(&files->names, own, strlen(own), files->named_count);
        bpki_table_add(&files->names, key ? key : "", key ? strlen(key) + 1 : 1, files->named_count);
        free(key);
    }
    *namesake = bpki_table_find(&files->names, name, strlen(name));
    if (*namesake == NOT_IN_TABLE) {
        char *key = bpki_name_key(name);
        files->names.failed |= !key;
        *namesake = key ? bpki_table_find(&files->names, key, strlen(key) + 1) : NOT_IN_TABLE;
        free(key);
    }
    return files->names.failed ? FAIL_MEMORY(error) : BPK_OK;
}

static bool is_decoded(const song_files *files, uint32_t file) {
    bpk_file_id packed = source_at(files->source, file)->packed;
    return packed != BPK_NO_FILE && bpk_export_extension(files->source->pack, packed);
}

static bpk_result compare_with_decoded(const song_files *files, uint32_t decoded, const song_files *others,
                                       uint32_t other, bool *is_equal, bpk_error *error) {
    const bpk_pack *pack = files->source->pack;
    bpk_file_id id = source_at(files->source, decoded)->packed;
    unsigned expected = bpk_file_get_info(pack, id)->kind == BPK_FILE_SOUND ? EXPECT_SOUND : EXPECT_IMAGE;
    byte_buffer original = {0};
    stored_file old = {0}, new = {0};
    bpk_result result = bpki_source_read(others->source, source_at(others->source, other), &original, error);
    if (result != BPK_OK) {
        goto done;
    }
    result = bpki_store_file(buffer_cursor(&original), expected, BPK_PROFILE_INSTANT, &new, &(bpk_error){0}, error);
    if (result != BPK_OK) {
        goto done;
    }
    result = bpki_stored_load(pack, id, &old, error);
    const byte_buffer *a = &old.payload.bytes, *b = &new.payload.bytes;
    *is_equal = result == BPK_OK && old.record.sample_rate == new.record.sample_rate && a->size == b->size &&
                (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
done:
    bpki_stored_free(&old);
    bpki_stored_free(&new);
    bpki_buffer_free(&original);
    return result;
}

bpk_result bpki_compare_bytes(song_files *files, uint32_t file, song_files *others, uint32_t other, bool *is_equal,
                              bpk_error *error) {
    const source_file *a = source_at(files->source, file), *b = source_at(others->source, other);
    *is_equal = false;
    if (a->size != b->size) {
        return BPK_OK;
    }
    if (is_decoded(files, file) != is_decoded(others, other) && a->read && b->read) {
        return is_decoded(files, file) ? compare_with_decoded(files, file, others, other, is_equal, error)
                                       : compare_with_decoded(others, other, files, file, is_equal, error);
    }
    file_digest of_a, of_b;
    bpk_result result = bpki_digest_of(files, file, &of_a, error);
    result = result == BPK_OK ? bpki_digest_of(others, other, &of_b, error) : result;
    *is_equal = result == BPK_OK && digests_are_equal(&of_a, &of_b);
    return result;
}

bpk_result bpki_find_bytes_of(song_files *files, song_files *others, uint32_t other, uint32_t *twin, bpk_error *error) {
    bool is_equal = false;
    bpk_result result = bpki_find_namesake(files, source_at(others->source, other)->name, twin, error);
    if (result == BPK_OK && *twin != BPK_NO_FILE) {
        result = bpki_compare_bytes(files, *twin, others, other, &is_equal, error);
    }
    /* Comparing with what is decoded takes too long to try each file. */
    for (uint32_t i = 0; i < source_count(files->source) && result == BPK_OK && !is_equal; i++) {
        *twin = i;
        result = is_decoded(files, i) == is_decoded(others, other)
                     ? bpki_compare_bytes(files, i, others, other, &is_equal, error)
                     : BPK_OK;
    }
    *twin = is_equal ? *twin : BPK_NO_FILE;
    return result;
}

/* Appends `copy`, whose strings are still those of the file of `from`, with what is known of that. */
static bpk_result append(song_files *to, song_files *from, uint32_t file, source_file copy, const char *name,
                         bpk_error *error) {
    bool keeps_name = strcmp(name, copy.name) == 0, has_path = copy.path != NULL;
    copy.name = bpki_copy_text(name);
    copy.path = has_path ? bpki_copy_text(copy.path) : NULL;
    copy.disk_name = copy.name && (copy.path || !has_path) ? bpki_copy_text(keeps_name ? copy.disk_name : name) : NULL;
    bpk_result result = bpki_source_add(to->source, copy, error);
    if (result != BPK_OK) {
        return result;
    }
    const file_facts *known = bpki_facts_of(from, file);
    file_facts *facts = bpki_facts_of(to, source_count(to->source) - 1);
    if (!known || !facts) {
        return FAIL_MEMORY(error);
    }
    *facts = (file_facts){.digest = known->digest, .has_digest = known->has_digest, .has_named = known->has_named};
    bool failed = false;
    for (size_t i = 0; i < READING_COUNT; i++) {
        put_buffer(&facts->named.readings[i], &known->named.readings[i]);
        failed |= facts->named.readings[i].failed;
    }
    facts->traits = known->traits ? malloc(sizeof *facts->traits) : NULL;
    if (facts->traits) {
        *facts->traits = *known->traits;
    }
    return failed || (known->traits && !facts->traits) ? FAIL_MEMORY(error) : BPK_OK;
}

bpk_result bpki_copy_file(song_files *to, song_files *from, uint32_t file, const char *name, os_file **spool,
                          bpk_error *error) {
    source_file copy = *source_at(from->source, file);
    if (spool && copy.packed != BPK_NO_FILE) {
        /* That text is the pack's. */
        copy.encoding = "";
    }
    if (copy.packed != BPK_NO_FILE || (spool && !copy.path)) {
        bpk_result result = bpki_spool_file(from->source, &copy, spool ? spool : &to->source->spool, error);
        if (result != BPK_OK) {
            return result;
        }
    }
    return append(to, from, file, copy, name, error);
}

bpk_result bpki_replace_file(song_files *to, uint32_t old, song_files *from, uint32_t file, bpk_error *error) {
    uint32_t last = source_count(to->source);
    bpk_result result = bpki_copy_file(to, from, file, source_at(to->source, old)->name, NULL, error);
    if (result != BPK_OK) {
        return result;
    }
    source_file replaced = *source_at(to->source, old);
    file_facts facts = to->facts.items[old];
    *source_at(to->source, old) = *source_at(to->source, last);
    source_at(to->source, old)->is_added = true;
    to->facts.items[old] = to->facts.items[last];
    *source_at(to->source, last) = replaced;
    to->facts.items[last] = facts;
    bpki_drop_files_from(to, last);
    return BPK_OK;
}

bpk_result bpki_remember_file(song_files *to, song_files *from, uint32_t file, bpk_error *error) {
    bpk_result result = bpki_try_traits(from, file, &(chart_traits){0}, &(bool){false}, error);
    if (result == BPK_OK && is_chart_at(from, file)) {
        result = bpki_named_by(from, file, &(named_files){0}, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_digest_of(from, file, &(file_digest){0}, error);
    const source_file *real = source_at(from->source, file);
    source_file copy = {
        .name = real->name, .disk_name = real->disk_name, .encoding = "", .size = real->size, .packed = BPK_NO_FILE};
    return result == BPK_OK ? append(to, from, file, copy, real->name, error) : result;
}

static bool is_before(const source_file *file, uint32_t index, void *first) {
    (void)file;
    return index < *(const uint32_t *)first;
}

void bpki_drop_files_from(song_files *files, uint32_t first) {
    if (first == source_count(files->source)) {
        return;
    }
    for (; files->facts.count > first; files->facts.count--) {
        free_facts(&files->facts.items[files->facts.count - 1]);
    }
    bpki_source_filter(files->source, is_before, &first);
    drop_index(files);
    bpki_table_free(&files->names);
    files->named_count = 0;
}
