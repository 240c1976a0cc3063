/* Reading mounted files, from many threads, through a bounded cache of restored pieces. */
#ifndef BPKI_CACHE_H
#define BPKI_CACHE_H

#include "packer/mount/open_packs.h"

#define CACHE_BUCKETS 4096u

typedef struct piece_cache {
    os_mutex lock;
    os_condition has_restored;
    recency_list pieces;
    uint64_t cost;
    struct cached_piece *buckets[CACHE_BUCKETS];
} piece_cache;

/* For a zeroed cache. */
void bpki_cache_open(piece_cache *cache);
void bpki_cache_close(piece_cache *cache);

/* The song has a user meanwhile. Damage gives EIO, and is reported to the listener of the song's source. */
os_error bpki_cache_read(piece_cache *cache, const open_song *song, bpk_file_id file, os_read_request *request);

#endif
