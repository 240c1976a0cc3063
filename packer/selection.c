#include "packer/selection.h"

#include "chunkspec/format.h"
#include "packer/build/plan.h"
#include "packer/text/names.h"
#include "runtime/pack/pack.h"

#include <fnmatch.h>
#include <stdlib.h>

/* A glob may match the whole name, or any run of its components. It is also tried as it stands, since names like
 * "song[ANOTHER].bms" are common. */
static bool glob_matches(const char *glob, const char *name) {
    size_t length = strlen(glob);
    for (const char *part = name; part; part = (part = strchr(part, '/')) ? part + 1 : NULL) {
        if (fnmatch(glob, part, FNM_LEADING_DIR) == 0 ||
            (strncmp(glob, part, length) == 0 && (!part[length] || part[length] == '/'))) {
            return true;
        }
    }
    return false;
}

bool bpki_is_excluded(const bpk_packer_options *options, const char *name) {
    char *key = options->exclude_count > 0 ? bpki_name_key(name) : NULL;
    bool matches = false;
    for (size_t i = 0; key && i < options->exclude_count && !matches; i++) {
        char *glob = bpki_name_key(options->exclude[i]);
        matches = glob && bpki_path_tidy(glob) && *glob && glob_matches(glob, key);
        free(glob);
    }
    free(key);
    return matches;
}

static bool is_not_excluded(const source_file *file, uint32_t index, void *options) {
    (void)index;
    return !bpki_is_excluded(options, file->name);
}

static bool is_marked(const source_file *file, uint32_t index, void *marks) {
    (void)file;
    return ((const bool *)marks)[index];
}

/* Charts refer to files by number, so this plan serves only to learn what is used. */
static bpk_result keep_used_files(song_source *source, const song_reporter *reporter, bpk_error *error) {
    song_reporter silent = {.options = reporter->options, .source = reporter->source, .muted = true};
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, source, &silent, error);
    bool *used = result == BPK_OK ? bpki_allocate(NULL, plan.file_count, sizeof *used, error) : NULL;
    for (uint32_t i = 0; used && i < plan.file_count; i++) {
        used[plan.files[i].number] = plan.files[i].is_used;
    }
    bpki_plan_close(&plan);
    if (!used) {
        return result == BPK_OK ? BPK_ERROR_MEMORY : result;
    }
    bpki_source_filter(source, is_marked, used);
    free(used);
    return BPK_OK;
}

bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error) {
    bpk_packer_options options = *reporter->options;
    bpki_source_filter(source, is_not_excluded, &options);
    for (uint32_t i = 0; i < source_count(source) && options.encoding; i++) {
        source_file *file = source_at(source, i);
        file->encoding = is_news(source, file) && bpki_is_chart_name(file->name) ? options.encoding : file->encoding;
    }
    bpk_result result = options.flags & BPK_PACKER_USED_ONLY ? keep_used_files(source, reporter, error) : BPK_OK;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        const source_file *file = source_at(source, i);
        if (file->size > MAX_FILE_SIZE) {
            result = FAIL_IN(error, place_of(file), BPK_ERROR_LIMIT,
                             "the file passes the limit of 4 GiB for one file: leave it out with --exclude");
        }
    }
    return result;
}

static void hash_text(struct sha256_ctx *context, const char *text) {
    sha256_update(context, strlen(text) + 1, (const uint8_t *)text);
}

static void hash_number(struct sha256_ctx *context, uint64_t number) {
    uint8_t bytes[8];
    store_little_endian(bytes, number, sizeof bytes);
    sha256_update(context, sizeof bytes, bytes);
}

/* Chunks that are carried over from a source pack are input too. Their checksums stand for their contents. */
static void hash_foreign_chunks(struct sha256_ctx *context, const pack_index *index) {
    for (uint32_t i = 0; i < index->entry_count; i++) {
        const index_entry *entry = &index->entries[i];
        if (!bpki_chunk_is_ours(&entry->chunk)) {
            hash_text(context, entry->chunk.name);
            hash_number(context, entry->chunk.type);
            for (uint32_t block = 0; block < entry->block_count; block++) {
                hash_number(context, entry->blocks[block].crc);
            }
        }
    }
}

void bpki_fingerprint(const song_source *source, const bpk_packer_options *options, const uint8_t *digests,
                      uint8_t fingerprint[FINGERPRINT_SIZE]) {
    struct sha256_ctx context;
    sha256_init(&context);
    hash_number(&context, options->profile);
    hash_number(&context, options->layout);
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        hash_text(&context, file->name);
        hash_text(&context, file->disk_name);
        hash_text(&context, file->encoding);
        sha256_update(&context, DIGEST_SIZE, digests + (size_t)i * DIGEST_SIZE);
    }
    if (source->pack) {
        hash_foreign_chunks(&context, &source->pack->reader->index);
    }
    sha256_digest(&context, FINGERPRINT_SIZE, fingerprint);
}

bpk_result bpki_is_up_to_date(const song_source *source, song_reporter *reporter, const char *pack, bool *up_to_date,
                              bpk_error *error) {
    *up_to_date = false;
    bpk_pack *existing;
    if (bpk_pack_open_file(pack, NULL, &existing, NULL) != BPK_OK) {
        return BPK_OK;
    }
    uint8_t *digests = bpki_allocate(NULL, source_count(source), DIGEST_SIZE, error);
    bpk_result result = digests ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        byte_buffer bytes = {0};
        result = bpki_source_read(source, source_at(source, i), &bytes, error);
        if (result == BPK_OK) {
            digest_bytes(buffer_cursor(&bytes), digests + (size_t)i * DIGEST_SIZE);
            result = bpki_report_progress(reporter, 0, 0, error);
        }
        bpki_buffer_free(&bytes);
    }
    if (result == BPK_OK) {
        uint8_t fingerprint[FINGERPRINT_SIZE];
        bpki_fingerprint(source, reporter->options, digests, fingerprint);
        const song_summary *summary = (const song_summary *)existing->summary;
        bool is_same = memcmp(fingerprint, summary->origin, sizeof fingerprint) == 0 ||
                       memcmp(fingerprint, summary->song.fingerprint, sizeof fingerprint) == 0;
        /* A pack that has rotted on the disk is worth making again while its source is still there. */
        *up_to_date = is_same && bpk_reader_verify(existing->reader, NULL) == BPK_OK;
        if (!is_same && memcmp(summary->origin, summary->song.fingerprint, sizeof fingerprint) != 0) {
            bpki_report(reporter, FINDING_FILE, "", 0,
                        "the song has changed, and its new pack lacks what was added to %s: add that again", pack);
        }
    }
    free(digests);
    bpk_pack_close(existing);
    return result;
}
