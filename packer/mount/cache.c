/* The unit of the cache is a piece: one block of a file that the pack holds as it is, such as a video, and else the
 * whole file. */
#include "packer/mount/cache.h"

#include "chunkspec/records/file_check.h"
#include "packer/input/packed_file.h"
#include "runtime/pack/pack.h"

#include <stdlib.h>

#define CACHE_BOUND (64u << 20)
#define MAX_PIECE_IN_MEMORY (4u << 20)
/* A scratch file counts for a share of its size, which bounds the disk, and for no less than this, which bounds their
 * number. */
#define SCRATCH_SHARE 32u
#define MIN_SCRATCH_COST (2u << 20)
/* For a piece's own record, however small the piece. */
#define OVERHEAD_COST 256u

#define WHOLE_FILE UINT32_MAX

typedef struct piece_place {
    uint32_t edition;
    bpk_file_id content;
    uint32_t block;       /* or WHOLE_FILE */
    uint64_t start, size; /* in the file */
} piece_place;

/* Zeroed, it is empty. A large piece lies in a scratch file. */
typedef struct piece_bytes {
    uint8_t *memory;
    os_file scratch;
    bool has_scratch;
} piece_bytes;

/* The piece that has this byte of the file. */
static piece_place locate_piece(const open_song *song, bpk_file_id file, uint64_t offset) {
    const pack_file *files = song->source.pack->files, *holder = &files[files[file].info.content];
    piece_place whole = {song->edition, files[file].info.content, WHOLE_FILE, 0, source_at(&song->source, file)->size};
    piece_place place = whole;
    if (!original_is_blocks(&holder->record, holder->entry->block_count, &place.block)) {
        return whole;
    }
    for (; place.block < holder->entry->block_count; place.block++) {
        place.size = holder->entry->blocks[place.block].size;
        if (offset < place.start + place.size) {
            return place;
        }
        place.start += place.size;
    }
    return whole;
}

static bool goes_to_scratch(const piece_place *place) {
    return place->block == WHOLE_FILE && place->size > MAX_PIECE_IN_MEMORY;
}

/* What keeping it counts as, in bytes of memory. */
static uint64_t cost_of(const piece_place *place) {
    if (!goes_to_scratch(place)) {
        return place->size + OVERHEAD_COST;
    }
    uint64_t share = place->size / SCRATCH_SHARE;
    return share > MIN_SCRATCH_COST ? share : MIN_SCRATCH_COST;
}

typedef struct piece_writer {
    piece_bytes *bytes;
    uint64_t written, size;
} piece_writer;

#define FAIL_ON_SIZE(error) FAIL(error, BPK_ERROR_CORRUPT, "the stored data does not add up to the file")

static bpk_result fail_on_scratch(os_error failure, bpk_error *error) {
    return FAIL(error, BPK_ERROR_IO, "cannot restore it in the temporary folder (see %s): %s", bpki_os_scratch_variable,
                bpki_os_message(failure));
}

static bpk_result take_into_piece(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    piece_writer *writer = user;
    if (size > writer->size - writer->written) {
        return FAIL_ON_SIZE(error);
    }
    os_error failure = 0;
    if (writer->bytes->has_scratch) {
        failure = bpki_os_write_at(&writer->bytes->scratch, writer->written, data, size);
    } else if (size > 0) {
        memcpy(writer->bytes->memory + writer->written, data, size);
    }
    writer->written += size;
    return failure ? fail_on_scratch(failure, error) : BPK_OK;
}

static bpk_result make_room(const piece_place *place, piece_bytes *bytes, bpk_error *error) {
    if (!goes_to_scratch(place)) {
        bytes->memory = bpki_allocate(NULL, place->size, 1, error);
        return bytes->memory ? BPK_OK : BPK_ERROR_MEMORY;
    }
    os_error failure = bpki_os_open_scratch(&bytes->scratch);
    bytes->has_scratch = !failure;
    return failure ? fail_on_scratch(failure, error) : BPK_OK;
}

/* Free the bytes after a failure too. */
static bpk_result restore_piece(const bpk_pack *pack, const piece_place *place, piece_bytes *bytes, bpk_error *error) {
    bpk_result result = make_room(place, bytes, error);
    if (result != BPK_OK) {
        return result;
    }
    if (place->block != WHOLE_FILE) {
        return bpki_blocks_read(pack->reader, pack->files[place->content].entry, place->block, 1, bytes->memory, error);
    }
    piece_writer writer = {.bytes = bytes, .size = place->size};
    result = bpki_export_file(pack, place->content, (byte_sink){take_into_piece, &writer}, error);
    return result == BPK_OK && writer.written < writer.size ? FAIL_ON_SIZE(error) : result;
}

static os_error read_piece(const piece_bytes *bytes, uint64_t offset, uint8_t *out, size_t size) {
    if (bytes->has_scratch) {
        return bpki_os_read_at(&bytes->scratch, offset, out, size);
    }
    memcpy(out, bytes->memory + offset, size);
    return 0;
}

static void free_bytes(piece_bytes *bytes) {
    free(bytes->memory);
    if (bytes->has_scratch) {
        bpki_os_file_close(&bytes->scratch);
    }
    *bytes = (piece_bytes){0};
}

typedef struct cached_piece {
    recency_link link;
    struct cached_piece *next_in_bucket;
    piece_place place;
    /* Its first user restores it without the lock, while the others wait. */
    bool is_ready;
    bpk_result result;
    piece_bytes bytes;
} cached_piece;

void bpki_cache_open(piece_cache *cache) {
    bpki_os_mutex_init(&cache->lock);
    bpki_os_condition_init(&cache->has_restored);
}

/* Where the piece is linked into its bucket, or would be. */
static cached_piece **slot_for(piece_cache *cache, const piece_place *place) {
    cached_piece **slot =
        &cache->buckets[(place->edition * 251u + place->content + place->block * 17u) % CACHE_BUCKETS];
    for (; *slot; slot = &(*slot)->next_in_bucket) {
        const piece_place *other = &(*slot)->place;
        if (other->edition == place->edition && other->content == place->content && other->block == place->block) {
            break;
        }
    }
    return slot;
}

static void drop_piece(piece_cache *cache, cached_piece *piece) {
    assert(cache->cost >= cost_of(&piece->place));
    *slot_for(cache, &piece->place) = piece->next_in_bucket;
    recency_remove(&cache->pieces, &piece->link);
    cache->cost -= cost_of(&piece->place);
    free_bytes(&piece->bytes);
    free(piece);
}

static cached_piece *add_piece(piece_cache *cache, const piece_place *place) {
    cached_piece *piece = calloc(1, sizeof *piece);
    if (!piece) {
        return NULL;
    }
    piece->place = *place;
    *slot_for(cache, place) = piece;
    recency_append(&cache->pieces, &piece->link);
    cache->cost += cost_of(place);
    for (cached_piece *idle; cache->cost > CACHE_BOUND && (idle = recency_oldest_unused(&cache->pieces));) {
        drop_piece(cache, idle);
    }
    return piece;
}

static bpk_result restore(const open_song *song, cached_piece *piece) {
    bpk_error fault;
    bpk_result result = restore_piece(song->source.pack, &piece->place, &piece->bytes, &fault);
    if (result != BPK_OK) {
        free_bytes(&piece->bytes);
        song_reporter reporter = {.listener = listener_of(song->source.options), .source = song->source.label};
        bpki_report(&reporter, BPK_FINDING_LOST, source_at(&song->source, piece->place.content)->name, 0,
                    "cannot be read: %s", fault.message);
    }
    return result;
}

/* Gives the piece, ready and with one more user; or NULL for lack of memory. */
static cached_piece *take_piece(piece_cache *cache, const open_song *song, const piece_place *place) {
    bpki_os_lock(&cache->lock);
    cached_piece *known = *slot_for(cache, place), *piece = known ? known : add_piece(cache, place);
    if (piece) {
        piece->link.user_count++;
        recency_renew(&cache->pieces, &piece->link);
    }
    if (piece && !known) {
        bpki_os_unlock(&cache->lock);
        bpk_result result = restore(song, piece);
        bpki_os_lock(&cache->lock);
        piece->result = result;
        piece->is_ready = true;
        bpki_os_wake_all(&cache->has_restored);
    }
    while (piece && !piece->is_ready) {
        bpki_os_wait(&cache->has_restored, &cache->lock);
    }
    bpki_os_unlock(&cache->lock);
    return piece;
}

/* Damage is remembered, so it is reported once. A failure of the disk or of memory may pass. */
static void leave_piece(piece_cache *cache, cached_piece *piece) {
    bpki_os_lock(&cache->lock);
    if (--piece->link.user_count == 0 && (piece->result == BPK_ERROR_IO || piece->result == BPK_ERROR_MEMORY)) {
        drop_piece(cache, piece);
    }
    bpki_os_unlock(&cache->lock);
}

os_error bpki_cache_read(piece_cache *cache, const open_song *song, bpk_file_id file, os_read_request *request) {
    uint64_t file_size = source_at(&song->source, file)->size, offset = request->offset;
    uint64_t end = offset + request->size < file_size ? offset + request->size : file_size;
    os_error failure = 0;
    while (offset < end && !failure) {
        piece_place place = locate_piece(song, file, offset);
        cached_piece *piece = take_piece(cache, song, &place);
        if (!piece) {
            return ENOMEM;
        }
        size_t size = (size_t)((place.start + place.size < end ? place.start + place.size : end) - offset);
        uint8_t *out = request->buffer + (offset - request->offset);
        failure = piece->result == BPK_OK ? read_piece(&piece->bytes, offset - place.start, out, size) : EIO;
        leave_piece(cache, piece);
        offset += size;
    }
    request->size = (size_t)(offset - request->offset);
    return failure;
}

void bpki_cache_close(piece_cache *cache) {
    for (recency_link *link = cache->pieces.oldest, *next; link; link = next) {
        next = link->newer;
        drop_piece(cache, (cached_piece *)link);
    }
    bpki_os_condition_destroy(&cache->has_restored);
    bpki_os_mutex_destroy(&cache->lock);
}
