#include "packer/build/assemble.h"

#include "chunkspec/writer.h"
#include "packer/build/pipeline.h"
#include "packer/codecs/store.h"
#include "packer/export/export.h"
#include "packer/selection.h"

#include <stdlib.h>

/* A file between the worker that encodes it and the writer. */
typedef struct pending_file {
    stored_file encoded;
    chunk_payload chart_parts[PART_COUNT];
    bpk_error fault;
    bool is_known_copy; /* of a file that is already written, so it was not encoded */
} pending_file;

/* Equal bytes are stored once if they are stored the same way, which is known beforehand if the same is expected. */
typedef struct content_key {
    uint8_t digest[DIGEST_SIZE];
    uint16_t type, expected; /* one or the other */
} content_key;

typedef struct assembly {
    song_plan *plan;
    const bpk_packer_options *options;
    bpk_writer *writer;
    pending_file **pending; /* in the plan's order */
    uint8_t *digests;       /* these two in the source's */
    uint16_t *types;
    written_headers headers;
    os_mutex lock; /* guards `holders` */
    lookup_table holders;
    uint64_t bytes_done, bytes_total;
} assembly;

static uint8_t *digest_of(const assembly *job, uint32_t number) {
    return job->digests + (size_t)number * DIGEST_SIZE;
}

/* Returns the number of the first file with this key. `claim` makes that `number` if there is none yet. */
static uint32_t holder_of(assembly *job, uint32_t number, uint16_t type, unsigned expected, uint32_t claim) {
    content_key key = {.type = type, .expected = (uint16_t)expected};
    memcpy(key.digest, digest_of(job, number), DIGEST_SIZE);
    bpki_os_lock(&job->lock);
    uint32_t holder = claim != NOT_IN_TABLE ? bpki_table_add(&job->holders, &key, sizeof key, claim)
                                            : bpki_table_find(&job->holders, &key, sizeof key);
    bpki_os_unlock(&job->lock);
    return holder;
}

/* Media from a pack of the same profile is not encoded again. A check has to decode it all the same. */
static bool is_carried(const assembly *job, const source_file *file) {
    const bpk_pack *pack = job->plan->source->pack;
    return file->packed != BPK_NO_FILE && pack->summary->profile == job->options->profile &&
           !job->plan->reporter->list && pack->files[file->packed].info.kind >= BPK_FILE_SOUND;
}

static bpk_result encode_one(assembly *job, const planned_file *planned, pending_file *pending, bpk_error *error) {
    const song_source *source = job->plan->source;
    const source_file *file = source_at(source, planned->number);
    bool carried = is_carried(job, file), has_original = !carried || !bpki_export_extension(source->pack, file->packed);
    byte_buffer bytes = {0};
    bpk_result result = carried
                            ? bpki_blame_pack(bpki_stored_load(source->pack, file->packed, &pending->encoded, error),
                                              source->label, error)
                            : BPK_OK;
    if (result == BPK_OK && has_original) {
        result = bpki_source_read(source, file, &bytes, error);
    }
    if (result == BPK_OK) {
        digest_bytes(buffer_cursor(has_original ? &bytes : &pending->encoded.payload.bytes),
                     digest_of(job, planned->number));
    }
    if (result == BPK_OK && !has_original) {
        /* Equal samples or pixels are another sound or image at another rate or width. */
        const bpk_file_info *info = bpk_file_get_info(source->pack, file->packed);
        store_little_endian(digest_of(job, planned->number), (info->sample_rate + info->width) * 16ull + info->channels,
                            6);
    }
    if (result == BPK_OK && !carried) {
        pending->is_known_copy = holder_of(job, planned->number, 0, planned->expected, NOT_IN_TABLE) != NOT_IN_TABLE;
        if (!pending->is_known_copy) {
            result = bpki_store_file(buffer_cursor(&bytes), planned->expected, job->options->profile, &pending->encoded,
                                     &pending->fault, error);
        }
    }
    bpki_buffer_free(&bytes);
    return result;
}

static bpk_result produce(void *user, size_t item, bpk_error *error) {
    assembly *job = user;
    const planned_file *planned = &job->plan->files[item];
    pending_file *pending = job->pending[item] = bpki_allocate_zeroed(NULL, 1, sizeof *pending, error);
    bpk_result result = pending ? encode_one(job, planned, pending, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK || !planned->chart) {
        return result;
    }
    const source_file *file = source_at(job->plan->source, planned->number);
    if (memcmp(planned->chart->summary.sha256, digest_of(job, planned->number), DIGEST_SIZE) != 0) {
        return FAIL_IN(error, place_of(file), BPK_ERROR_IO, "the file changed while the song was being packed");
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_payload_add(&pending->chart_parts[i], planned->chart->parts[i].data, planned->chart->parts[i].size,
                         LEVEL_DEFAULT);
    }
    return BPK_OK;
}

static uint64_t weigh(void *user, size_t item) {
    const assembly *job = user;
    uint64_t size = source_at(job->plan->source, job->plan->files[item].number)->size;
    if (job->pending[item]) {
        return job->pending[item]->encoded.payload.bytes.size;
    }
    return job->options->profile == BPK_PROFILE_INSTANT ? 8 * size : size;
}

static void free_pending(pending_file **pending) {
    if (*pending) {
        bpki_stored_free(&(*pending)->encoded);
        for (size_t i = 0; i < PART_COUNT; i++) {
            bpki_payload_free(&(*pending)->chart_parts[i]);
        }
        free(*pending);
        *pending = NULL;
    }
}

static void report_on_file(const assembly *job, const planned_file *planned, const pending_file *pending) {
    song_reporter *reporter = job->plan->reporter;
    const source_file *file = source_at(job->plan->source, planned->number);
    if (!is_news(job->plan->source, file)) {
        return;
    }
    if (pending->fault.result != BPK_OK) {
        bpki_report(reporter, FINDING_UNDECODABLE, file->name, 0, "cannot be decoded, and is kept as a plain file: %s",
                    pending->fault.message);
    } else if (pending->encoded.mended) {
        bpki_report(reporter, FINDING_FILE, file->name, 0, "%s", pending->encoded.mended);
    }
    if (!planned->is_used) {
        bpki_report(reporter, FINDING_UNUSED, file->name, 0, "no chart uses it");
    }
}

static bpk_result write_file(assembly *job, const planned_file *planned, pending_file *pending, bpk_error *error) {
    const source_file *file = source_at(job->plan->source, planned->number);
    stored_file *encoded = &pending->encoded;
    uint32_t number = planned->number;
    uint32_t holder = pending->is_known_copy ? holder_of(job, number, 0, planned->expected, NOT_IN_TABLE)
                                             : holder_of(job, number, encoded->type, 0, number);
    /* A file that earns a warning is encoded again for each copy, so that each is named. */
    if (pending->fault.result == BPK_OK && !encoded->mended) {
        holder_of(job, number, 0, planned->expected, holder);
    }
    job->types[number] = holder == number ? encoded->type : job->types[holder];
    if (holder != number) {
        bpki_stored_free(encoded);
        encoded->type = job->types[number];
    }
    bpk_summary *song = &job->plan->summary.song;
    song->sound_count += encoded->type == CHUNK_SOUND;
    song->image_count += encoded->type == CHUNK_IMAGE;
    song->decoded_size += encoded->decoded_size;
    encoded->record.number = number;
    encoded->record.content = holder;
    encoded->record.disk_name = strcmp(file->name, file->disk_name) == 0 ? "" : file->disk_name;
    encoded->record.encoding = file->encoding;
    return job->holders.failed ? FAIL_MEMORY(error)
                               : bpki_stored_write(job->writer, file->name, encoded, &job->headers, error);
}

static bpk_result write_chart(assembly *job, size_t item, bpk_error *error) {
    const planned_file *planned = &job->plan->files[item];
    const char *name = source_at(job->plan->source, planned->number)->name;
    bool nested = job->options->layout == BPK_LAYOUT_NESTED;
    bpk_result result = nested && item == 0 ? bpki_writer_begin(job->writer, CHUNK_SONG, "", error) : BPK_OK;
    if (result == BPK_OK && nested) {
        result = bpki_writer_begin(job->writer, CHUNK_CHART, name, error);
    }
    for (uint32_t i = 0; i < PART_COUNT && result == BPK_OK; i++) {
        result = bpki_writer_add(job->writer, (uint16_t)(CHUNK_BRANCHES + i), name, (byte_cursor){0},
                                 &job->pending[item]->chart_parts[i], error);
    }
    if (result == BPK_OK) {
        result = write_file(job, planned, job->pending[item], error);
    }
    int containers_ending = !nested ? 0 : item + 1 == job->plan->summary.song.chart_count ? 2 : 1;
    while (result == BPK_OK && containers_ending-- > 0) {
        result = bpk_writer_end(job->writer, error);
    }
    return result;
}

static bpk_result consume(void *user, size_t item, bpk_error *error) {
    assembly *job = user;
    const planned_file *planned = &job->plan->files[item];
    report_on_file(job, planned, job->pending[item]);
    bpk_result result =
        planned->chart ? write_chart(job, item, error) : write_file(job, planned, job->pending[item], error);
    free_pending(&job->pending[item]);
    job->bytes_done += source_at(job->plan->source, planned->number)->size;
    return result == BPK_OK ? bpki_report_progress(job->plan->reporter, job->bytes_done, job->bytes_total, error)
                            : result;
}

/* A game's chunks, and those of a later version, go after the song in their own order. */
static bpk_result copy_foreign_chunks(const assembly *job, bpk_error *error) {
    const song_source *source = job->plan->source;
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; source->pack && i < source->pack->reader->index.entry_count && result == BPK_OK; i++) {
        const bpk_chunk *chunk = &source->pack->reader->index.entries[i].chunk;
        if (!bpki_type_name(chunk->type) && bpki_chunk_is_ours(chunk->parent)) {
            result =
                bpki_blame_pack(bpk_writer_copy(job->writer, source->pack->reader, chunk, error), source->label, error);
        }
    }
    return result;
}

static bpk_result write_summary(const assembly *job, bpk_error *error) {
    byte_buffer bytes = {0};
    bpki_summary_encode(&bytes, &job->plan->summary);
    bpk_result result =
        bytes.failed ? FAIL_MEMORY(error) : bpki_writer_set_summary(job->writer, buffer_cursor(&bytes), error);
    bpki_buffer_free(&bytes);
    return result;
}

static bpk_result write_pack(assembly *job, bpk_error *error) {
    song_summary *summary = &job->plan->summary;
    const song_source *source = job->plan->source;
    bool has_song = job->plan->file_count > 0;
    bpk_result result = has_song ? write_summary(job, error) : BPK_OK;
    if (result == BPK_OK) {
        result = bpki_pipeline_run(
            &(work_pipeline){job->plan->file_count, job->options->threads, job, produce, consume, weigh}, error);
    }
    if (result == BPK_OK) {
        result = copy_foreign_chunks(job, error);
    }
    if (result == BPK_OK && has_song) {
        bpki_fingerprint(source, job->options, job->digests, summary->song.fingerprint);
        memcpy(summary->origin,
               source->is_addition ? ((const song_summary *)source->pack->summary)->origin : summary->song.fingerprint,
               FINGERPRINT_SIZE);
        result = write_summary(job, error);
    }
    return result == BPK_OK ? bpk_writer_finish(job->writer, error) : result;
}

bpk_result bpki_assemble(song_plan *plan, bpk_write_fn write, void *user, bpk_error *error) {
    assembly job = {.plan = plan, .options = plan->reporter->options};
    for (uint32_t i = 0; i < plan->file_count; i++) {
        job.bytes_total += source_at(plan->source, i)->size;
    }
    plan->summary.song.source_size = job.bytes_total;
    plan->summary.song.file_count = plan->file_count;
    plan->summary.song.profile = job.options->profile;
    plan->summary.song.layout = job.options->layout;
    job.pending = bpki_allocate_zeroed(NULL, plan->file_count, sizeof(pending_file *), error);
    job.digests = bpki_allocate(NULL, plan->file_count, DIGEST_SIZE, error);
    job.types = bpki_allocate(NULL, plan->file_count, sizeof *job.types, error);
    bpki_os_mutex_init(&job.lock);
    bpk_result result = job.pending && job.digests && job.types ? bpk_writer_open(write, user, NULL, &job.writer, error)
                                                                : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = write_pack(&job, error);
    }
    for (uint32_t i = 0; job.pending && i < plan->file_count; i++) {
        free_pending(&job.pending[i]);
    }
    bpk_writer_close(job.writer);
    bpki_written_headers_free(&job.headers);
    bpki_table_free(&job.holders);
    bpki_os_mutex_destroy(&job.lock);
    free(job.pending);
    free(job.digests);
    free(job.types);
    return result;
}
