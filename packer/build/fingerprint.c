#include "packer/build/fingerprint.h"

#include "packer/input/settings.h"
#include "runtime/pack/pack.h"

typedef struct watched_digest {
    running_digest running;
    const song_reporter *reporter;
} watched_digest;

static bpk_result take_and_watch(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    watched_digest *watched = user;
    digest_add(&watched->running, cursor_over(data, size));
    return watched->reporter ? check_for_cancel(watched->reporter, error) : count_work(size, error);
}

bpk_result bpki_digest_file(const song_source *source, const source_file *file, const song_reporter *reporter,
                            file_digest *digest, bpk_error *error) {
    watched_digest watched = {digest_start(), reporter};
    bpk_result result = bpki_source_send(source, file, (byte_sink){take_and_watch, &watched}, error);
    digest_finish(&watched.running, digest->bytes);
    return result;
}

bpk_result bpki_digest_files(const song_source *source, const song_reporter *reporter, file_digest **digests,
                             bpk_error *error) {
    *digests = bpki_allocate(NULL, source_count(source), sizeof **digests, error);
    bpk_result result = *digests ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        result = bpki_digest_file(source, source_at(source, i), reporter, &(*digests)[i], error);
    }
    return result;
}

/* Equal samples are another sound at another rate, so the record counts. */
bpk_result bpki_digest_stored_form(const stored_file *stored, file_digest *digest, bpk_error *error) {
    file_record nameless = stored->record;
    nameless.number = nameless.content = 0;
    nameless.disk_name = nameless.encoding = "";
    byte_buffer attributes = {0};
    bpki_file_record_encode(&attributes, stored->type, &nameless);
    running_digest running = digest_start();
    digest_add(&running, buffer_cursor(&attributes));
    digest_add(&running, buffer_cursor(&stored->payload.bytes));
    digest_finish(&running, digest->bytes);
    bpk_result result = buffer_result(&attributes, error);
    bpki_buffer_free(&attributes);
    return result;
}

/* Its checksums stand for its contents. Returns false, and adds nothing, for one of bmspack's own. */
static bool add_foreign_chunk(running_digest *running, const index_entry *entry) {
    if (bpki_chunk_is_ours(&entry->chunk)) {
        return false;
    }
    digest_add_text(running, entry->chunk.name);
    digest_add_number(running, entry->chunk.type);
    for (uint32_t block = 0; block < entry->block_count; block++) {
        digest_add_number(running, entry->blocks[block].crc);
    }
    return true;
}

bool bpki_digest_foreign_chunk(const bpk_pack *pack, uint32_t number, file_digest *digest) {
    running_digest running = digest_start();
    bool is_foreign = add_foreign_chunk(&running, &pack->reader->index.entries[number]);
    digest_finish(&running, digest->bytes);
    return is_foreign;
}

/* Returns whether there are any. */
static bool add_foreign_chunks(running_digest *running, const bpk_pack *pack) {
    bool has_any = false;
    for (uint32_t i = 0; i < pack->reader->index.entry_count; i++) {
        has_any |= add_foreign_chunk(running, &pack->reader->index.entries[i]);
    }
    return has_any;
}

file_digest bpki_digest_foreign_chunks(const bpk_pack *pack) {
    running_digest running = digest_start();
    file_digest digest = {0};
    if (add_foreign_chunks(&running, pack)) {
        digest_finish(&running, digest.bytes);
    }
    return digest;
}

void bpki_fingerprint(const song_source *source, const file_digest *digests, const bpk_pack *chunks_from,
                      uint8_t fingerprint[FINGERPRINT_SIZE]) {
    running_digest running = digest_start();
    digest_add_number(&running, source->options->profile);
    digest_add_number(&running, source->options->layout);
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        digest_add_text(&running, file->name);
        digest_add_text(&running, file->disk_name);
        digest_add_text(&running, file->encoding);
        digest_add(&running, cursor_over(digests[i].bytes, DIGEST_SIZE));
    }
    if (chunks_from) {
        add_foreign_chunks(&running, chunks_from);
    }
    uint8_t whole[DIGEST_SIZE];
    digest_finish(&running, whole);
    memcpy(fingerprint, whole, FINGERPRINT_SIZE);
}
