#include "packer/library/import/catalog.h"

#include "packer/build/provenance.h"
#include "packer/library/log.h"
#include "packer/pack/create.h"
#include "packer/pack/edit.h"
#include "packer/pack/options.h"
#include "packer/song/base/blame.h"
#include "packer/song/open/plan.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/names.h"

#include <math.h>

/* A title or an artist that more packs have than this leads to none. */
#define MAX_NAMESAKES 16u
/* So many summaries are one thread's work at a time. */
#define BATCH_SIZE 128u
#define NO_LINK UINT32_MAX

/* ---- Keys. Each is a blob whose first byte is its kind. */

enum key_kind { KEY_CHART, KEY_PLACE, KEY_TITLE, KEY_ARTIST };

typedef struct key_chain {
    uint32_t first, last, count;
} key_chain;

typedef struct key_link {
    catalog_entry *entry;
    uint32_t next;
} key_link;

static void put_key(byte_buffer *keys, enum key_kind kind, byte_cursor text, uint32_t number) {
    put_varint(keys, 1 + text.left + sizeof number);
    put_u8(keys, (uint8_t)kind);
    put_bytes(keys, text.at, text.left);
    put_u32(keys, number);
}

static void put_chart_key(byte_buffer *keys, const uint8_t digest[DIGEST_SIZE]) {
    put_key(keys, KEY_CHART, cursor_over(digest, 12), 0);
}

static void put_header_keys(byte_buffer *keys, const chart_traits *traits) {
    if (*traits->title) {
        put_key(keys, KEY_TITLE, text_cursor(traits->title), 0);
    }
    put_key(keys, KEY_ARTIST, text_cursor(traits->artist), (uint32_t)fmin(fabs(traits->bpm), UINT16_MAX));
}

static key_chain *chain_of(const library_catalog *catalog, byte_cursor key) {
    uint32_t number = bpki_table_find(&catalog->keys, key.at, key.left);
    return number < catalog->chains.count ? &catalog->chains.items[number] : NULL;
}

static bool has_failed(const library_catalog *catalog) {
    return catalog->entries.failed || catalog->keys.failed || catalog->chains.failed || catalog->links.failed;
}

static void file_under(library_catalog *catalog, catalog_entry *entry, byte_cursor keys) {
    while (keys.left > 0 && !has_failed(catalog)) {
        byte_cursor key = take_blob(&keys);
        key_chain *chain = chain_of(catalog, key);
        uint32_t link = (uint32_t)catalog->links.count;
        if ((chain && catalog->links.items[chain->last].entry == entry) ||
            !ARRAY_ADD(catalog->links, (key_link){entry, NO_LINK})) {
            continue;
        }
        if (chain) {
            catalog->links.items[chain->last].next = link;
            *chain = (key_chain){chain->first, link, chain->count + 1};
        } else {
            bpki_table_add(&catalog->keys, key.at, key.left, (uint32_t)catalog->chains.count);
            ARRAY_ADD(catalog->chains, (key_chain){link, link, 1});
        }
    }
}

/* Lists the entries that have a pack, or may be about to. */
static void list_entries(const library_catalog *catalog, const byte_buffer *keys, entry_list *found) {
    lookup_table seen = {0};
    for (byte_cursor rest = buffer_cursor(keys); rest.left > 0 && !keys->failed;) {
        byte_cursor key = take_blob(&rest);
        const key_chain *chain = chain_of(catalog, key);
        bool tells = chain && (take_u8(&key) == KEY_CHART || chain->count <= MAX_NAMESAKES);
        for (uint32_t link = tells ? chain->first : NO_LINK; link != NO_LINK; link = catalog->links.items[link].next) {
            catalog_entry *entry = catalog->links.items[link].entry;
            uintptr_t identity = (uintptr_t)entry;
            if ((entry->is_busy || entry->path) && bpki_table_add(&seen, &identity, sizeof identity, link) == link) {
                ARRAY_ADD(*found, entry);
            }
        }
    }
    found->failed |= seen.failed || keys->failed;
    bpki_table_free(&seen);
}

void bpki_list_holders(library_catalog *catalog, const file_digest *chart, entry_list *holders) {
    byte_buffer keys = {0};
    put_chart_key(&keys, chart->bytes);
    list_entries(catalog, &keys, holders);
    bpki_buffer_free(&keys);
}

/* ---- Opening. */

static catalog_entry *add_entry(library_catalog *catalog) {
    catalog_entry *entry = calloc(1, sizeof *entry);
    if (!entry || !ARRAY_ADD(catalog->entries, entry)) {
        free(entry);
        catalog->entries.failed = true;
        return NULL;
    }
    entry->foreseen_source = (song_source){.label = "", .is_tree = true};
    entry->foreseen.source = &entry->foreseen_source;
    return entry;
}

/* Each of a pack's charts nearly always gives the same keys, which are slow to make. */
static bool has_same_headers(const bpk_chart_summary *a, const bpk_chart_summary *b) {
    size_t length = strcspn(a->title, "[(");
    return length > 0 && length == strcspn(b->title, "[(") && strncmp(a->title, b->title, length) == 0 &&
           strcmp(a->artist, b->artist) == 0 && a->bpm == b->bpm;
}

static bpk_result read_keys(const char *path, byte_buffer *keys, bpk_error *error) {
    bpk_summary *song;
    bpk_result result = blame_pack(bpk_summary_open_file(path, NULL, &song, error), path, error);
    if (result != BPK_OK) {
        return result;
    }
    put_key(keys, KEY_PLACE, text_cursor(path), 0);
    for (uint32_t i = 0; i < song->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(song, i);
        put_chart_key(keys, chart->sha256);
        if (i == 0 || !has_same_headers(chart, bpk_summary_chart(song, i - 1))) {
            chart_traits traits;
            keys->failed |= !bpki_traits_of_summary(chart, &traits);
            put_header_keys(keys, &traits);
        }
    }
    bpk_summary_close(song);
    return buffer_result(keys, error);
}

typedef struct catalog_reading {
    library_catalog *catalog;
    const bpk_packer_options *options;
    pack_list packs;
} catalog_reading;

static bpk_result read_batch(void *user, size_t batch, const bpk_packer_options *options, byte_buffer *log,
                             bpk_error *error) {
    (void)options;
    const pack_list *packs = &((const catalog_reading *)user)->packs;
    byte_buffer keys = {0};
    bpk_result result = BPK_OK;
    for (size_t i = batch * BATCH_SIZE;
         i < (batch + 1) * BATCH_SIZE && i < pack_count(packs) && result != BPK_ERROR_MEMORY; i++) {
        bpk_error fault;
        keys.size = 0;
        result = read_keys(pack_at(packs, i), &keys, &fault);
        bpki_log_ending(log, &(song_ending){pack_at(packs, i), result == BPK_OK ? NULL : &fault, buffer_cursor(&keys)});
    }
    bpki_buffer_free(&keys);
    return result == BPK_ERROR_MEMORY ? FAIL_MEMORY(error) : BPK_OK;
}

static void file_pack(void *user, const song_ending *ending) {
    catalog_reading *job = user;
    if (ending->failure) {
        bpki_report_skipped(&job->packs, job->options, ending->failure);
        return;
    }
    catalog_entry *entry = add_entry(job->catalog);
    if (entry) {
        entry->path = bpki_copy_text(ending->source);
        entry->is_on_disk = true;
        job->catalog->entries.failed |= !entry->path;
        file_under(job->catalog, entry, ending->result);
    }
}

bpk_result bpki_catalog_open(library_catalog *catalog, const char *library, const bpk_packer_options *options,
                             bpk_error *error) {
    *catalog = (library_catalog){.library = library};
    bpki_os_mutex_init(&catalog->lock);
    bpki_os_condition_init(&catalog->has_released);
    catalog_reading job = {catalog, options, {.may_be_empty = true}};
    bpk_result result = bpki_list_packs(&job.packs, library, options, error);
    logged_work work = {.options = options,
                        .subject = library,
                        .count = (pack_count(&job.packs) + BATCH_SIZE - 1) / BATCH_SIZE,
                        .work_on = read_batch,
                        .ended = file_pack,
                        .user = &job};
    if (result != BPK_OK) {
        goto done;
    }
    result = bpki_work_with_logs(&work, error);
    if (result != BPK_OK) {
        goto done;
    }
    result = has_failed(catalog) ? FAIL_MEMORY(error) : bpki_require_whole_list(&job.packs, options, error);
done:
    bpki_pack_list_free(&job.packs);
    return result;
}

void bpki_catalog_close(library_catalog *catalog) {
    for (size_t i = 0; i < catalog->entries.count; i++) {
        catalog_entry *entry = catalog->entries.items[i];
        bpki_song_files_close(&entry->foreseen);
        bpki_source_close(&entry->foreseen_source);
        free(entry->path);
        free(entry);
    }
    ARRAY_FREE(catalog->entries);
    bpki_table_free(&catalog->keys);
    ARRAY_FREE(catalog->chains);
    ARRAY_FREE(catalog->links);
    bpki_os_condition_destroy(&catalog->has_released);
    bpki_os_mutex_destroy(&catalog->lock);
}

/* ---- Claims. */

bpk_result bpki_prepare_claim(song_claim *claim, incoming_song *song, const char *place, bpk_error *error) {
    *claim = (song_claim){0};
    for (uint32_t i = 0; i < source_count(song->files.source); i++) {
        if (!is_chart_at(&song->files, i)) {
            continue;
        }
        file_digest digest;
        bpk_result result = bpki_digest_of(&song->files, i, &digest, error);
        if (result != BPK_OK) {
            return result;
        }
        put_chart_key(&claim->keys, digest.bytes);
    }
    put_key(&claim->keys, KEY_PLACE, text_cursor(place), 0);
    /* A chart that cannot be read is reported when its song is packed. */
    chart_traits traits;
    bool is_read = false;
    bpk_result result =
        song->lead == BPK_NO_FILE ? BPK_OK : bpki_try_traits(&song->files, song->lead, &traits, &is_read, error);
    if (is_read) {
        put_header_keys(&claim->keys, &traits);
    }
    return result == BPK_OK ? buffer_result(&claim->keys, error) : result;
}

static bool is_any_busy(const entry_list *entries) {
    for (size_t i = 0; i < entries->count; i++) {
        if (entries->items[i]->is_busy) {
            return true;
        }
    }
    return false;
}

static void set_busy(const song_claim *claim, bool is_busy) {
    for (size_t i = 0; i < claim->relatives.count; i++) {
        claim->relatives.items[i]->is_busy = is_busy;
    }
    claim->own->is_busy = is_busy;
}

bpk_result bpki_claim(library_catalog *catalog, song_claim *claim, bpk_error *error) {
    bpki_os_lock(&catalog->lock);
    list_entries(catalog, &claim->keys, &claim->relatives);
    while (is_any_busy(&claim->relatives)) {
        bpki_os_wait(&catalog->has_released, &catalog->lock);
        claim->relatives.count = 0;
        list_entries(catalog, &claim->keys, &claim->relatives);
    }
    claim->own = add_entry(catalog);
    if (claim->own) {
        file_under(catalog, claim->own, buffer_cursor(&claim->keys));
        set_busy(claim, true);
    }
    bool failed = has_failed(catalog) || claim->relatives.failed;
    bpki_os_unlock(&catalog->lock);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_release_claim(library_catalog *catalog, song_claim *claim, catalog_entry *home) {
    if (claim->own) {
        bpki_os_lock(&catalog->lock);
        if (home && home != claim->own) {
            file_under(catalog, home, buffer_cursor(&claim->keys));
        }
        set_busy(claim, false);
        bpki_os_wake_all(&catalog->has_released);
        bpki_os_unlock(&catalog->lock);
    }
    bpki_buffer_free(&claim->keys);
    ARRAY_FREE(claim->relatives);
}

/* ---- An entry's song. */

/* Remembers the song's files from `first` on. */
static bpk_result foresee(catalog_entry *entry, song_files *song, uint32_t first, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = first; i < source_count(song->source) && result == BPK_OK; i++) {
        result = bpki_remember_file(&entry->foreseen, song, i, error);
    }
    return result;
}

static bpk_result visit_in_memory(catalog_entry *entry, const bpk_packer_options *options, song_visitor visit,
                                  void *user, bool remembers, bpk_error *error) {
    song_source source = empty_source(entry->path, options);
    song_files song = {.source = &source, .listener = listener_of(options)};
    bpk_result result = entry->is_on_disk ? bpki_list_with_provenance(&source, error) : BPK_OK;
    for (uint32_t i = 0; i < source_count(&entry->foreseen_source) && result == BPK_OK; i++) {
        result = bpki_remember_file(&song, &entry->foreseen, i, error);
    }
    uint32_t old_count = source_count(&source);
    song_reporter reporter = {.listener = song.listener, .source = entry->path};
    if (result != BPK_OK) {
        goto done;
    }
    result = visit(&song, &reporter, user, error);
    if (result == BPK_OK && remembers) {
        result = foresee(entry, &song, old_count, error);
    }
done:
    bpki_report_repeats(&reporter, "");
    bpki_song_files_close(&song);
    bpki_source_close(&source);
    return result;
}

bpk_result bpki_look_at_song(catalog_entry *entry, const bpk_packer_options *options, song_visitor visit, void *user,
                             bpk_error *error) {
    return visit_in_memory(entry, options, visit, user, false, error);
}

typedef struct song_change {
    song_visitor visit;
    void *user;
} song_change;

static bpk_result edit_song(song_source *source, song_reporter *reporter, void *user, bpk_error *error) {
    const song_change *change = user;
    song_files song = {.source = source, .listener = reporter->listener};
    bpk_result result = change->visit(&song, reporter, change->user, error);
    bpki_song_files_close(&song);
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}

bpk_result bpki_change_song(catalog_entry *entry, const bpk_packer_options *options, song_visitor visit, void *user,
                            bpk_error *error) {
    if (options->flags & BPK_PACKER_DRY_RUN) {
        return visit_in_memory(entry, options, visit, user, true, error);
    }
    return bpki_edit_pack(entry->path, *options, edit_song, &(song_change){visit, user}, error);
}

/* Compiling the charts finds what would stop the song. */
static bpk_result foresee_song(catalog_entry *entry, song_files *song, song_reporter *reporter, bpk_error *error) {
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, song->source, reporter, error);
    bpki_plan_close(&plan);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_require_no_warnings(song->source->options, reporter, error);
    return result == BPK_OK ? foresee(entry, song, 0, error) : result;
}

bpk_result bpki_create_song(catalog_entry *entry, char *path, song_files *song, song_reporter *reporter,
                            bpk_error *error) {
    assert(!entry->path);
    bool writes = !(song->source->options->flags & BPK_PACKER_DRY_RUN);
    bpk_result result = writes ? bpki_make_folder_above(path, error) : foresee_song(entry, song, reporter, error);
    if (result == BPK_OK && writes) {
        result = bpki_write_pack(song->source, path, reporter, error);
    }
    if (result != BPK_OK) {
        free(path);
        return result;
    }
    entry->path = path;
    entry->is_on_disk = writes;
    return BPK_OK;
}
