#include "packer/mount/cache.h"

#include "packer/mount/piece.h"

#include <stdlib.h>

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
    *slot_for(cache, &piece->place) = piece->next_in_bucket;
    recency_remove(&cache->pieces, &piece->link);
    cache->cost -= bpki_piece_cost(&piece->place);
    bpki_piece_bytes_free(&piece->bytes);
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
    cache->cost += bpki_piece_cost(place);
    for (cached_piece *idle; cache->cost > CACHE_BOUND && (idle = recency_oldest_unused(&cache->pieces));) {
        drop_piece(cache, idle);
    }
    return piece;
}

static bpk_result restore(const open_song *song, cached_piece *piece) {
    bpk_error fault;
    bpk_result result = bpki_restore_piece(song->source.pack, &piece->place, &piece->bytes, &fault);
    if (result != BPK_OK) {
        bpki_piece_bytes_free(&piece->bytes);
        song_reporter reporter = {.listener = song->source.options, .source = song->source.label};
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
        piece_place place = bpki_locate_piece(song, file, offset);
        cached_piece *piece = take_piece(cache, song, &place);
        if (!piece) {
            return ENOMEM;
        }
        size_t size = (size_t)((place.start + place.size < end ? place.start + place.size : end) - offset);
        uint8_t *out = request->buffer + (offset - request->offset);
        failure = piece->result == BPK_OK ? bpki_read_piece(&piece->bytes, offset - place.start, out, size) : EIO;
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
