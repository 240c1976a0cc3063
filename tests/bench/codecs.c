/* bench_codecs lossless|restore|pictures PACK: times the codecs of format 2 on the pack's files, on one thread and from
 * memory. Prints the count of samples or pixels, and a line with the seconds and the name of each rival. */
#include <bmspack/media.h>

#include "packer/encode/codecs.h"
#include "runtime/codecs/lanes/block.h"
#include "runtime/pack/pack.h"
#include "tests/bench/clock.h"
#include "tests/support/support.h"

#include <FLAC/stream_decoder.h>
#include <stdio.h>

#define ROUNDS 5
#define MAX_RIVALS 4

typedef struct race {
    const bpk_pack *pack;
    bpk_file_id id;
    const pack_file *file;
    void *out; /* has room for the file, decoded or restored */
    size_t room;
    /* For libFLAC: */
    FLAC__StreamDecoder *flac;
    stored_file frames;
    byte_cursor unread;
    int16_t *next;
} race;

static FLAC__StreamDecoderReadStatus feed(const FLAC__StreamDecoder *flac, FLAC__byte buffer[], size_t *size,
                                          void *user) {
    (void)flac;
    byte_cursor *unread = &((race *)user)->unread;
    *size = *size < unread->left ? *size : unread->left;
    take_copy(unread, buffer, *size);
    return *size ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
}

static FLAC__StreamDecoderWriteStatus interleave(const FLAC__StreamDecoder *flac, const FLAC__Frame *frame,
                                                 const FLAC__int32 *const planes[], void *user) {
    (void)flac;
    int16_t *restrict out = ((race *)user)->next;
    size_t count = frame->header.blocksize;
    int32_t gain = 1 << (16 - frame->header.bits_per_sample);
    for (size_t i = 0; frame->header.channels == 1 && i < count; i++) {
        out[i] = (int16_t)(planes[0][i] * gain);
    }
    for (size_t i = 0; frame->header.channels == 2 && i < count; i++) {
        out[2 * i] = (int16_t)(planes[0][i] * gain);
        out[2 * i + 1] = (int16_t)(planes[1][i] * gain);
    }
    ((race *)user)->next += count * frame->header.channels;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
}

static void refuse(const FLAC__StreamDecoder *flac, FLAC__StreamDecoderErrorStatus status, void *user) {
    (void)flac;
    (void)status;
    (void)user;
    require(false);
}

/* As a pack of version 1 had the sound. */
static void make_flac(race *run) {
    const bpk_file_info *info = &run->file->info;
    uint32_t type = run->file->record.parameters.pcm_type;
    size_t count = (size_t)info->decoded_size / sizeof(int16_t);
    require(bpk_sound_decode(run->pack, run->id, BPK_SAMPLES_S16, run->out, run->room, NULL) == BPK_OK);
    uint8_t *bytes = run->out;
    for (size_t i = 0; type == PCM_U8 && i < count; i++) {
        bytes[i] = bytes[2 * i + 1] ^ 0x80;
    }
    pcm_sound sound = {cursor_over(bytes, count * type), type, 44100, info->channels};
    require(bpki_store_flac(&sound, &run->frames, NULL) == BPK_OK);
}

/* Each of these runs one rival and returns its name, or returns NULL past the last. */

static const char *decode_lossless(race *run, size_t rival) {
    const file_record *record = &run->file->record;
    run->next = run->out;
    if (rival == 0) {
        run->unread = buffer_cursor(&run->frames.payload.bytes);
        require(FLAC__stream_decoder_reset(run->flac) && FLAC__stream_decoder_process_until_end_of_stream(run->flac));
        require(run->next == (int16_t *)run->out + run->file->info.frame_count * record->channels);
        return "libFLAC";
    }
    const lanes_path *path = bpki_lanes_path(rival - 1);
    for (uint32_t i = 0; path && i < record->media_blocks; i++) {
        byte_cursor block;
        require(bpki_blocks_view(run->pack->reader, run->file->entry, i, 1, NULL, &block, NULL) == BPK_OK);
        require(bpki_lanes_decode(path, block, frames_in_block(record, i), record->channels, run->next));
        run->next += (size_t)frames_in_block(record, i) * record->channels;
    }
    return path ? path->name : NULL;
}

static const char *decode_or_restore(race *run, size_t rival) {
    if (rival == 0) {
        require((run->file->info.kind == BPK_FILE_SOUND
                     ? bpk_sound_decode(run->pack, run->id, BPK_SAMPLES_S16, run->out, run->room, NULL)
                     : bpk_image_decode(run->pack, run->id, 0, run->out, run->room, NULL)) == BPK_OK);
        return "Decoding";
    }
    require(rival > 1 || bpk_file_read(run->pack, run->id, run->out, run->room, NULL) == BPK_OK);
    return rival == 1 ? "Restoring" : NULL;
}

static bool takes_part(const char *kind, const file_record *record) {
    if (strcmp(kind, "lossless") == 0) {
        return record->codec == CODEC_LANES;
    }
    return strcmp(kind, "restore") == 0 ? is_vorbis(record)
                                        : record->codec == CODEC_PALETTED || record->codec == CODEC_RASTER;
}

static void time_rivals(race *run, bool is_lossless, double *seconds, const char **names) {
    double best[MAX_RIVALS] = {1e9, 1e9, 1e9, 1e9};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t rival = 0; rival < MAX_RIVALS; rival++) {
            double start = now();
            names[rival] = (is_lossless ? decode_lossless : decode_or_restore)(run, rival);
            best[rival] = least(best[rival], start);
        }
    }
    for (size_t rival = 0; rival < MAX_RIVALS; rival++) {
        seconds[rival] += best[rival];
    }
}

int main(int count, char **words) {
    require(count == 3);
    bool is_lossless = strcmp(words[1], "lossless") == 0;
    byte_buffer bytes = read_whole_file(words[2]);
    bpk_pack *pack;
    require(bpk_pack_open_memory(bytes.data, bytes.size, NULL, &pack, NULL) == BPK_OK);
    race run = {.pack = pack, .flac = FLAC__stream_decoder_new()};
    require(run.flac && FLAC__stream_decoder_init_stream(run.flac, feed, NULL, NULL, NULL, NULL, interleave, NULL,
                                                         refuse, &run) == FLAC__STREAM_DECODER_INIT_STATUS_OK);
    double seconds[MAX_RIVALS] = {0};
    const char *names[MAX_RIVALS] = {0};
    size_t unit_count = 0;
    for (; run.id < pack->summary->file_count; run.id++) {
        run.file = &pack->files[run.id];
        if (!takes_part(words[1], &run.file->record)) {
            continue;
        }
        run.room = (size_t)(run.file->info.decoded_size + run.file->info.size);
        run.out = malloc(run.room);
        require(run.out != NULL);
        if (is_lossless) {
            make_flac(&run);
        }
        time_rivals(&run, is_lossless, seconds, names);
        unit_count += (size_t)run.file->info.decoded_size / (run.file->info.kind == BPK_FILE_SOUND ? 2 : 4);
        free(run.out);
    }
    printf("%zu\n", unit_count);
    for (size_t rival = 0; rival < MAX_RIVALS && names[rival]; rival++) {
        printf("%g %s\n", seconds[rival], names[rival]);
    }
    bpki_stored_free(&run.frames);
    FLAC__stream_decoder_delete(run.flac);
    bpk_pack_close(pack);
    bpki_buffer_free(&bytes);
    return 0;
}
