#include "packer/build/fingerprint.h"

#include "runtime/pack/pack.h"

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
