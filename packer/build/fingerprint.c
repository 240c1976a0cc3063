#include "packer/build/fingerprint.h"

#include "packer/input/settings.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

typedef struct watched_digest {
    running_digest running;
    const song_reporter *reporter;
} watched_digest;

static bpk_result take_and_watch(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    watched_digest *watched = user;
    digest_add(&watched->running, cursor_over(data, size));
    return watched->reporter ? check_for_cancel(watched->reporter, error) : BPK_OK;
}

bpk_result bpki_digest_file(const song_source *source, const source_file *file, const song_reporter *reporter,
                            file_digest *digest, bpk_error *error) {
    watched_digest watched = {digest_start(), reporter};
    bpk_result result = bpki_source_send(source, file, (byte_sink){take_and_watch, &watched}, error);
    digest_finish(&watched.running, digest->bytes);
    return result;
}

static void add_text(running_digest *running, const char *text) {
    digest_add(running, cursor_over(text, strlen(text) + 1));
}

static void add_number(running_digest *running, uint64_t number) {
    uint8_t bytes[8];
    store_little_endian(bytes, number, sizeof bytes);
    digest_add(running, cursor_over(bytes, sizeof bytes));
}

/* Chunks that are carried over from a source pack are input too. Their checksums stand for their contents. */
static void add_foreign_chunks(running_digest *running, const pack_index *index) {
    for (uint32_t i = 0; i < index->entry_count; i++) {
        const index_entry *entry = &index->entries[i];
        if (!bpki_chunk_is_ours(&entry->chunk)) {
            add_text(running, entry->chunk.name);
            add_number(running, entry->chunk.type);
            for (uint32_t block = 0; block < entry->block_count; block++) {
                add_number(running, entry->blocks[block].crc);
            }
        }
    }
}

void bpki_fingerprint(const song_source *source, const file_digest *digests, uint8_t fingerprint[FINGERPRINT_SIZE]) {
    running_digest running = digest_start();
    add_number(&running, source->options->profile);
    add_number(&running, source->options->layout);
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        add_text(&running, file->name);
        add_text(&running, file->disk_name);
        add_text(&running, file->encoding);
        digest_add(&running, cursor_over(digests[i].bytes, DIGEST_SIZE));
    }
    if (source->pack) {
        add_foreign_chunks(&running, &source->pack->reader->index);
    }
    uint8_t whole[DIGEST_SIZE];
    digest_finish(&running, whole);
    memcpy(fingerprint, whole, FINGERPRINT_SIZE);
}

bpk_result bpki_read_fingerprint(const song_source *source, const song_reporter *reporter,
                                 uint8_t fingerprint[FINGERPRINT_SIZE], bpk_error *error) {
    file_digest *digests = bpki_allocate(NULL, source_count(source), sizeof *digests, error);
    bpk_result result = digests ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        result = bpki_digest_file(source, source_at(source, i), reporter, &digests[i], error);
    }
    if (result == BPK_OK) {
        bpki_fingerprint(source, digests, fingerprint);
    }
    free(digests);
    return result;
}
