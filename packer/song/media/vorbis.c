/* Takes an Ogg Vorbis stream apart into its headers, blocks of audio packets, and the layout of its pages. Nothing is
 * decoded: a packet's first bits say how many frames it gives. */
#include "chunkspec/records/ogg.h"
#include "packer/song/media/store.h"
#include "runtime/codecs/vorbis/setup/setup.h"

#include <ogg/ogg.h>
#include <stdlib.h>

/* ---- The pages of an Ogg file in memory, as libogg finds and checks them. */

typedef struct ogg_reader {
    ogg_sync_state sync;
    byte_cursor rest;  /* after the last page that was taken */
    byte_cursor unfed; /* what libogg has not been given yet */
    bool out_of_memory;
} ogg_reader;

/* libogg works on a copy, so it is fed a piece at a time. */
#define PIECE_SIZE (1u << 14)
#define AT_PAGE_FLAGS 5u
#define AT_SEGMENT_COUNT 26u
#define FIRST_PAGE 2u

static void open_ogg(ogg_reader *reader, byte_cursor bytes) {
    *reader = (ogg_reader){.rest = bytes, .unfed = bytes};
    ogg_sync_init(&reader->sync);
}

static void close_ogg(ogg_reader *reader) {
    ogg_sync_clear(&reader->sync);
}

/* Returns the size of the page that comes next, or the bytes passed over negated, or 0 if the data ends too soon. */
static long seek_page(ogg_reader *reader, ogg_page *page) {
    long found = ogg_sync_pageseek(&reader->sync, page);
    while (found == 0 && reader->unfed.left > 0) {
        size_t size = reader->unfed.left < PIECE_SIZE ? reader->unfed.left : PIECE_SIZE;
        char *room = ogg_sync_buffer(&reader->sync, (long)size);
        if (!room) {
            reader->out_of_memory = true;
            return 0;
        }
        take_copy(&reader->unfed, room, size);
        ogg_sync_wrote(&reader->sync, (long)size);
        found = ogg_sync_pageseek(&reader->sync, page);
    }
    return found;
}

/* Returns false unless a whole page with the right checksum comes next. The page lasts until the next call. */
static bool next_page(ogg_reader *reader, ogg_page *page) {
    long found = seek_page(reader, page);
    if (found > 0) {
        take_bytes(&reader->rest, (uint64_t)found);
    }
    return found > 0;
}

/* Once no page could be taken: passes over the damage as players do, to the next whole page if there is one. */
static bool next_page_past_damage(ogg_reader *reader, ogg_page *page) {
    /* A damaged length makes a page look cut short, so the search starts again inside it. */
    ogg_sync_reset(&reader->sync);
    take_bytes(&reader->rest, 1);
    reader->unfed = reader->rest;
    long found;
    do {
        found = seek_page(reader, page);
        take_bytes(&reader->rest, (uint64_t)labs(found));
    } while (found < 0);
    return found > 0;
}

/* A stream's first page holds one packet, which starts with the name of its codec. Gives no bytes if there is no such
 * page. libogg checks the pages later. */
static byte_cursor find_first_page(byte_cursor bytes, const char *codec) {
    for (;;) {
        byte_cursor from_page = bytes;
        const uint8_t *header = take_bytes(&bytes, AT_SEGMENT_COUNT + 1);
        if (!header || memcmp(header, "OggS", 4) != 0 || !(header[AT_PAGE_FLAGS] & FIRST_PAGE)) {
            return (byte_cursor){0};
        }
        size_t body_size = 0;
        for (unsigned segment = 0; segment < header[AT_SEGMENT_COUNT]; segment++) {
            body_size += take_u8(&bytes);
        }
        if (bytes.left >= strlen(codec) && memcmp(bytes.at, codec, strlen(codec)) == 0) {
            return from_page;
        }
        take_bytes(&bytes, body_size);
    }
}

byte_cursor bpki_ogg_skip_to_vorbis(byte_cursor bytes) {
    byte_cursor from_vorbis = find_first_page(bytes, "\1vorbis");
    return from_vorbis.left > 0 ? from_vorbis : bytes;
}

bool bpki_ogg_has_theora(byte_cursor bytes) {
    return find_first_page(bytes, "\x80theora").left > 0;
}

/* ---- The Vorbis stream in them. */

#define BLOCK_SIZE (1u << 15)
#define BLOCK_FRAMES (1u << 18)
#define HEADER_COUNT 3u
#define PAGE_HEADER_SIZE 27u
#define FAIL_STREAM(job, cause) FAIL((job)->error, BPK_ERROR_SOURCE, "its Ogg stream " cause)

/* All that is needed of a setup: the window size that each first byte of a packet selects, or 0 if it is not audio. */
typedef struct window_table {
    uint8_t headers[8192]; /* the identification and the setup; encoders make half of this */
    size_t headers_size;   /* 0 if they do not fit */
    uint16_t sizes[256];
} window_table;

typedef struct vorbis_splitter {
    const store_job *job;
    vorbis_format format;
    const window_table *windows; /* set once the headers are read */
    uint64_t packet_count;
    byte_buffer packet; /* so far; one may span pages */
    packet_writer setup, block;
    long previous_size;                   /* the last audio packet's window, or 0 */
    uint32_t block_frames, packet_frames; /* that the block so far gives, and the last audio packet */
    int64_t frames;                       /* that the packets so far give */
    int64_t first_granule;                /* what the stream calls the first of them */
    bool knows_first_granule;
    bool has_ended, has_met_end_flag; /* on the latest page, and on any */
    byte_buffer pages;
    ogg_page_record page;
    uint32_t serial, next_sequence;
    const uint8_t *end;  /* of the last page that was taken */
    bool has_hole;       /* anywhere */
    bool is_past_hole;   /* and no granule position has told yet how many frames went with it */
    bool skips_packet;   /* the rest of one whose start went with it */
    int64_t lost_frames; /* with all of them */
    bool is_unusual;     /* its pages cannot be rebuilt from a page list */
} vorbis_splitter;

static void finish_block(vorbis_splitter *splitter) {
    stored_file *file = splitter->job->file;
    byte_buffer run = {0};
    bool has_packets = splitter->block.sizes.size > 0 || splitter->block.sizes.failed;
    move_packets(&run, &splitter->block);
    file->payload.bytes.failed |= run.failed;
    if (has_packets && !run.failed) {
        bpki_add_sound_block(file, buffer_cursor(&run), splitter->block_frames, job_level(splitter->job));
    }
    splitter->block_frames = 0;
    bpki_buffer_free(&run);
}

/* The decoder's own reading of the setup, so what passes here is what a game can play. */
static bpk_result list_windows(const vorbis_splitter *splitter, byte_cursor packet, window_table *windows) {
    const store_job *job = splitter->job;
    vorbis_setup *setup;
    bpk_result result = bpki_vorbis_setup_open(NULL, &splitter->format, packet, &setup, job->error);
    if (result != BPK_OK) {
        return result == BPK_ERROR_CORRUPT ? FAIL_STREAM(job, "has no valid Vorbis header") : result;
    }
    for (size_t byte = 0; byte < COUNT_OF(windows->sizes); byte++) {
        bit_reader in = bits_of(cursor_over(&(uint8_t){(uint8_t)byte}, 1));
        const packet_mode *mode = read_packet_mode(&in, setup);
        windows->sizes[byte] = mode ? (uint16_t)setup->format.block_sizes[mode->is_long] : 0;
    }
    bpki_vorbis_setup_close(setup);
    return BPK_OK;
}

/* A song's sounds nearly all share one setup, and reading it is most of the work, so each thread keeps the last. */
static bpk_result take_setup(vorbis_splitter *splitter, byte_cursor packet) {
    static _Thread_local window_table last;
    byte_buffer *headers = &splitter->job->file->vorbis_setup;
    move_packets(headers, &splitter->setup);
    if (headers->failed) {
        return FAIL_MEMORY(splitter->job->error);
    }
    if (headers->size != last.headers_size || memcmp(headers->data, last.headers, headers->size) != 0) {
        bpk_result result = list_windows(splitter, packet, &last);
        if (result != BPK_OK) {
            return result;
        }
        last.headers_size = headers->size <= sizeof last.headers ? headers->size : 0;
        memcpy(last.headers, headers->data, last.headers_size);
    }
    splitter->windows = &last;
    return BPK_OK;
}

static bpk_result take_header(vorbis_splitter *splitter, byte_cursor packet) {
    const store_job *job = splitter->job;
    if (splitter->packet_count == 2) {
        /* The comment plays no part in decoding, so it is not looked at: tag editors leave invalid ones. */
        put_buffer(&job->file->vorbis_comment, &splitter->packet);
        return BPK_OK;
    }
    put_packet(&splitter->setup, packet.at, packet.left);
    if (splitter->packet_count == HEADER_COUNT) {
        return take_setup(splitter, packet);
    }
    if (!bpki_vorbis_identify(packet, &splitter->format)) {
        return FAIL_STREAM(job, "has no valid Vorbis header");
    }
    return bpki_start_sound(job->file, CODEC_VORBIS, splitter->format.sample_rate, splitter->format.channels,
                            job->error);
}

static bpk_result take_whole_packet(vorbis_splitter *splitter) {
    byte_cursor packet = buffer_cursor(&splitter->packet);
    if (++splitter->packet_count <= HEADER_COUNT) {
        return take_header(splitter, packet);
    }
    put_packet(&splitter->block, packet.at, packet.left);
    long size = packet.left > 0 ? splitter->windows->sizes[*packet.at] : 0;
    if (size > 0) {
        uint32_t frames = splitter->previous_size ? (uint32_t)(splitter->previous_size + size) / 4 : 0;
        splitter->previous_size = size;
        splitter->packet_frames = frames;
        if (splitter->has_met_end_flag) {
            splitter->job->file->mended = "its Ogg stream goes on after a page that is marked as the last; all is used";
        }
        splitter->block_frames += frames;
        splitter->frames += frames;
        /* Only after an audio packet, since seeking to the next block starts from this block's last. */
        if (splitter->block.bytes.size >= BLOCK_SIZE || splitter->block_frames >= BLOCK_FRAMES) {
            finish_block(splitter);
        }
    }
    return BPK_OK;
}

static bpk_result take_packets(vorbis_splitter *splitter, const ogg_page *page) {
    ogg_page_record record = {.flags = page->header[AT_PAGE_FLAGS],
                              .segment_count = page->header[PAGE_HEADER_SIZE - 1],
                              .granule = (uint64_t)ogg_page_granulepos(page)};
    const uint8_t *segment_sizes = page->header + PAGE_HEADER_SIZE;
    byte_cursor body = cursor_over(page->body, (size_t)page->body_len);
    bpk_result result = BPK_OK;
    for (size_t i = 0; i < record.segment_count && result == BPK_OK; i++) {
        put_bytes(&splitter->packet, take_bytes(&body, segment_sizes[i]), segment_sizes[i]);
        if (segment_sizes[i] < 255) {
            result = bpki_buffer_reserve(&splitter->packet, 0) ? BPK_OK : FAIL_MEMORY(splitter->job->error);
            result = result == BPK_OK && !splitter->skips_packet ? take_whole_packet(splitter) : result;
            splitter->skips_packet = false;
            splitter->packet.size = 0;
        }
    }
    put_ogg_page(&splitter->pages, record, splitter->page.granule);
    splitter->page = record;
    splitter->has_ended = ogg_page_eos(page);
    splitter->has_met_end_flag |= splitter->has_ended;
    /* On a page that is also the last, a low granule position trims the end and not the start. */
    if (!splitter->knows_first_granule && splitter->frames > 0 && record.granule <= INT64_MAX / 2) {
        int64_t first = (int64_t)record.granule - splitter->frames;
        splitter->first_granule = splitter->has_ended && first < 0 ? 0 : first;
        splitter->knows_first_granule = true;
    }
    if (splitter->is_past_hole && !splitter->has_ended && record.granule <= INT64_MAX / 2) {
        splitter->lost_frames = (int64_t)record.granule - splitter->first_granule - splitter->frames;
        splitter->is_past_hole = false;
    }
    return result;
}

/* Takes up to `count` frames off a block, and returns how many it had. */
static uint64_t trim_block(stored_file *file, uint32_t block, uint64_t count) {
    uint8_t *entry = file->block_frames.data + 4 * (size_t)block;
    uint64_t frames = load_little_endian(entry, 4), trimmed = count < frames ? count : frames;
    store_little_endian(entry, frames - trimmed, 4);
    file->decoded_size -= trimmed * file->record.channels * sizeof(int16_t);
    return trimmed;
}

/* The granule positions say which of the frames that the packets give belong to the sound. */
static void trim_ends(const vorbis_splitter *splitter, stored_file *file) {
    if (file->record.media_blocks == 0 || file->block_frames.failed) {
        return;
    }
    if (splitter->first_granule < 0) {
        file->record.parameters.vorbis.skipped_frames =
            (uint32_t)trim_block(file, 0, (uint64_t)-splitter->first_granule);
    }
    bool states_end = splitter->has_ended && splitter->page.granule <= INT64_MAX / 2;
    int64_t excess = states_end ? splitter->first_granule + splitter->frames + splitter->lost_frames -
                                      (int64_t)splitter->page.granule
                                : 0;
    /* Only the last packet has padding, and libvorbis takes off no more than that. */
    if (excess > splitter->packet_frames) {
        excess = splitter->packet_frames;
        file->mended = "its last Ogg page states too short a length; all but its last packet is used";
    }
    for (uint32_t block = file->record.media_blocks; block-- > 0 && excess > 0;) {
        excess -= (int64_t)trim_block(file, block, (uint64_t)excess);
    }
}

static bpk_result take_page(vorbis_splitter *splitter, const ogg_page *page, const ogg_reader *reader) {
    uint32_t sequence = (uint32_t)ogg_page_pageno(page);
    if (splitter->pages.size == 0) {
        splitter->serial = (uint32_t)ogg_page_serialno(page);
        put_u32(&splitter->pages, splitter->serial);
        splitter->is_unusual = sequence != 0;
    } else {
        bool follows_another_stream = splitter->end + page->header_len + page->body_len != reader->rest.at;
        splitter->is_unusual |= follows_another_stream;
        if (sequence != splitter->next_sequence) {
            splitter->has_hole = splitter->is_past_hole = splitter->is_unusual = true;
            splitter->skips_packet = ogg_page_continued(page);
            splitter->packet.size = 0;
        }
    }
    splitter->next_sequence = sequence + 1;
    splitter->end = reader->rest.at;
    return take_packets(splitter, page);
}

/* Takes the pages of the first stream, and passes over those of any beside it. Some writers mark a page as the last too
 * early, so the stream goes on for as long as its page numbers do. Gives what follows it and those beside it. */
static bpk_result take_own_pages(vorbis_splitter *splitter, ogg_reader *reader, byte_cursor *rest) {
    bool is_past_first_pages = false;
    ogg_page page;
    bpk_result result = BPK_OK;
    for (*rest = reader->rest; result == BPK_OK; *rest = reader->rest) {
        if (!next_page(reader, &page)) {
            if (splitter->has_ended || !splitter->windows || !next_page_past_damage(reader, &page)) {
                break;
            }
            splitter->has_hole = true;
        }
        if (bpki_is_cancelled((size_t)page.body_len)) {
            return BPK_ERROR_CANCELLED;
        }
        bool is_own = splitter->pages.size == 0 || (uint32_t)ogg_page_serialno(&page) == splitter->serial;
        bool is_out_of_turn = is_own && (uint32_t)ogg_page_pageno(&page) != splitter->next_sequence;
        bool starts_next_of_chain = ogg_page_bos(&page) && is_past_first_pages && (!is_own || is_out_of_turn);
        if (starts_next_of_chain || (is_out_of_turn && splitter->has_ended)) {
            return BPK_OK;
        }
        is_past_first_pages |= !ogg_page_bos(&page);
        if (is_own) {
            result = take_page(splitter, &page, reader);
        }
    }
    return result;
}

/* BPK_ERROR_SOURCE hands the sound to libsndfile, which knows other codecs in Ogg. */
static bpk_result take_pages(vorbis_splitter *splitter, ogg_reader *reader, byte_cursor *rest) {
    const store_job *job = splitter->job;
    bool is_vorbis = starts_with(reader->rest, PAGE_HEADER_SIZE + 1, "\1vorbis");
    bpk_result result = take_own_pages(splitter, reader, rest);
    if (reader->out_of_memory) {
        return FAIL_MEMORY(job->error);
    }
    if (result != BPK_OK && result != BPK_ERROR_SOURCE) {
        return result;
    }
    if (!splitter->windows) {
        /* libsndfile must not get Vorbis whose codebooks have not been vetted. */
        return FAIL(job->error, is_vorbis ? BPK_ERROR_CORRUPT : BPK_ERROR_SOURCE,
                    "its Vorbis headers are damaged or cut short");
    }
    return BPK_OK;
}

static bpk_result split_stream(vorbis_splitter *splitter, byte_cursor stream) {
    const store_job *job = splitter->job;
    ogg_reader reader;
    open_ogg(&reader, stream);
    byte_cursor rest;
    bpk_result result = take_pages(splitter, &reader, &rest);
    close_ogg(&reader);
    if (result != BPK_OK) {
        return result;
    }
    finish_block(splitter);
    trim_ends(splitter, job->file);
    if (splitter->has_hole) {
        job->file->mended = "its Ogg stream is damaged in the middle; the rest of it is used";
    } else if (!splitter->has_ended && rest.left > 0) {
        job->file->mended = "its Ogg stream is damaged or cut short; the part before that is used";
    } else if (starts_with(rest, 0, "OggS")) {
        job->file->mended = "it is a chain of Ogg streams; only the first is played";
    }
    if (splitter->is_unusual) {
        bpki_add_original(job->file, job->original, job_level(job));
    } else {
        bpki_add_wrapper(job->file, RESTORE_OGG, job->original,
                         cursor_over(stream.at, (size_t)(splitter->end - stream.at)), buffer_cursor(&splitter->pages));
    }
    return buffer_result(&splitter->pages, job->error);
}

bpk_result bpki_split_vorbis(const store_job *job, byte_cursor stream) {
    vorbis_splitter splitter = {.job = job};
    bpk_result result = split_stream(&splitter, stream);
    byte_buffer *buffers[] = {&splitter.packet,      &splitter.pages,       &splitter.setup.sizes,
                              &splitter.setup.bytes, &splitter.block.sizes, &splitter.block.bytes};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        bpki_buffer_free(buffers[i]);
    }
    return result;
}
