#include "packer/build/assemble.h"

#include "chunkspec/writer.h"
#include "packer/build/pipeline.h"
#include "packer/build/prepare.h"
#include "packer/build/provenance.h"
#include "packer/build/stream.h"
#include "packer/encode/encode.h"
#include "packer/song/base/blame.h"

#include <stdlib.h>

/* About how much larger a sound or image is once it is decoded. */
#define DECODED_GROWTH 8u

typedef struct assembly {
    song_plan *plan;
    const bpk_packer_options *options;
    bpk_writer *writer;
    prepared_file **pending; /* between a worker and the writer; in the plan's order */
    file_digest *digests;    /* these two in the source's */
    uint16_t *types;
    song_models models;
    written_headers headers;
    content_holders holders;
    byte_buffer added_runs;
    uint64_t bytes_done, bytes_total;
} assembly;

static bpk_result produce(void *user, size_t item, bpk_error *error) {
    assembly *job = user;
    job->pending[item] = bpki_allocate_zeroed(NULL, 1, sizeof(prepared_file), error);
    if (!job->pending[item]) {
        return BPK_ERROR_MEMORY;
    }
    return bpki_prepare_file(job->plan, &job->plan->files[item], &job->models, &job->holders, job->pending[item],
                             error);
}

static uint64_t weigh(void *user, size_t item) {
    const assembly *job = user;
    if (job->pending[item]) {
        return job->pending[item]->stored.payload.bytes.size;
    }
    uint64_t size = source_at(job->plan->source, job->plan->files[item].number)->size;
    return job->options->profile == BPK_PROFILE_INSTANT ? DECODED_GROWTH * size : size;
}

static void free_pending(prepared_file **pending) {
    if (*pending) {
        bpki_prepared_free(*pending);
        free(*pending);
        *pending = NULL;
    }
}

static void report_on_file(const assembly *job, const planned_file *planned, const prepared_file *prepared) {
    song_reporter *reporter = job->plan->reporter;
    const source_file *file = source_at(job->plan->source, planned->number);
    if (!is_news(job->plan->source, file)) {
        return;
    }
    if (prepared->fault.result != BPK_OK) {
        bpki_report(reporter, BPK_FINDING_UNDECODABLE, file->name, 0,
                    "cannot be decoded, and is kept as a plain file: %s", prepared->fault.message);
    } else if (prepared->is_unreadable) {
        bpki_report(reporter, BPK_FINDING_UNDECODABLE, file->name, 0,
                    "only a newer version of bmspack can read it, so it stays as it is stored");
    } else if (prepared->stored.mended) {
        bpki_report(reporter, BPK_FINDING_ODD_FILE, file->name, 0, "%s", prepared->stored.mended);
    }
    if (!planned->is_used) {
        bpki_report(reporter, BPK_FINDING_UNUSED, file->name, 0, "no chart uses it");
    }
}

static uint32_t choose_holder(assembly *job, const planned_file *planned, const prepared_file *prepared) {
    if (prepared->foreseen_holder != NOT_IN_TABLE) {
        return prepared->foreseen_holder;
    }
    if (prepared->has_no_twin) {
        return planned->number;
    }
    content_key key = {.digest = prepared->digest, .form = prepared->stored.type, .later_form = prepared->later_form};
    uint32_t holder = bpki_table_add(&job->holders.by_type, &key, sizeof key, planned->number);
    /* A file that earns a warning is stored again for each copy, so that each is named. */
    if (prepared->fault.result == BPK_OK && !prepared->stored.mended) {
        key.form = planned->expected;
        bpki_holders_foretell(&job->holders, key, holder);
    }
    return holder;
}

static void count_in_summary(bpk_summary *song, const stored_file *stored) {
    song->sound_count += stored->type == CHUNK_SOUND;
    song->image_count += stored->type == CHUNK_IMAGE;
    song->decoded_size += stored->decoded_size;
}

static int64_t sound_length_us(const stored_file *stored) {
    if (stored->type != CHUNK_SOUND) {
        return 0;
    }
    uint64_t frame_count = stored->decoded_size / sizeof(int16_t) / stored->record.channels;
    return (int64_t)(frame_count * 1000000 / stored->record.sample_rate);
}

static bpk_result stream_file(assembly *job, const planned_file *planned, const prepared_file *prepared,
                              bpk_error *error) {
    streamed_file streamed = {.source = job->plan->source,
                              .file = source_at(job->plan->source, planned->number),
                              .type = prepared->stored.type,
                              .record = prepared->stored.record,
                              .reporter = job->plan->reporter,
                              .bytes_done = job->bytes_done,
                              .bytes_total = job->bytes_total};
    return bpki_stream_file(job->writer, &streamed, &job->digests[planned->number], error);
}

static bpk_result write_file(assembly *job, const planned_file *planned, prepared_file *prepared, bpk_error *error) {
    const source_file *file = source_at(job->plan->source, planned->number);
    stored_file *stored = &prepared->stored;
    uint32_t holder = choose_holder(job, planned, prepared);
    if (holders_failed(&job->holders)) {
        return FAIL_MEMORY(error);
    }
    if (holder != planned->number) {
        bpki_stored_free(stored);
        stored->type = job->types[holder];
        stored->record.later_bytes = prepared->copy_fields;
    } else if (!bpki_stored_is_valid(stored)) {
        return FAIL_IN(error, place_of(file), BPK_ERROR_LIMIT,
                       "the file cannot be stored so that a game would take it");
    }
    job->types[planned->number] = stored->type;
    job->digests[planned->number] = prepared->digest;
    int64_t *lengths_us = job->plan->sound_lengths_us;
    lengths_us[planned->number] = holder == planned->number ? sound_length_us(stored) : lengths_us[holder];
    count_in_summary(&job->plan->summary.song, stored);
    stored->record.number = planned->number;
    stored->record.content = holder;
    stored->record.disk_name = strcmp(file->name, file->disk_name) == 0 ? "" : file->disk_name;
    stored->record.encoding = file->encoding;
    if (prepared->is_streamed && holder == planned->number) {
        return stream_file(job, planned, prepared, error);
    }
    bpki_holders_share_media(&job->holders, prepared);
    return bpki_stored_write(job->writer, file->name, stored, &job->headers, error);
}

static bpk_result write_chart(assembly *job, const planned_file *planned, prepared_file *prepared, bpk_error *error) {
    const char *name = source_at(job->plan->source, planned->number)->name;
    for (uint32_t i = 0; i < PART_COUNT; i++) {
        bpk_result result = bpki_writer_add(job->writer, (uint16_t)(CHUNK_BRANCHES + i), name, (byte_cursor){0},
                                            &prepared->chart_parts[i], error);
        if (result != BPK_OK) {
            return result;
        }
    }
    return write_file(job, planned, prepared, error);
}

/* The song's container opens before the first chart's, and closes after the last one's. */
static bpk_result write_nested_chart(assembly *job, size_t item, bpk_error *error) {
    const planned_file *planned = &job->plan->files[item];
    bpk_result result = item == 0 ? bpki_writer_begin(job->writer, CHUNK_SONG, "", error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_writer_begin(job->writer, CHUNK_CHART, source_at(job->plan->source, planned->number)->name, error);
    if (result != BPK_OK) {
        return result;
    }
    result = write_chart(job, planned, job->pending[item], error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpk_writer_end(job->writer, error);
    bool is_last_chart = item + 1 == job->plan->summary.song.chart_count;
    return result == BPK_OK && is_last_chart ? bpk_writer_end(job->writer, error) : result;
}

static bpk_result write_item(assembly *job, size_t item, bpk_error *error) {
    const planned_file *planned = &job->plan->files[item];
    assert(!planned->chart == (item >= job->plan->summary.song.chart_count));
    if (!planned->chart) {
        return write_file(job, planned, job->pending[item], error);
    }
    return job->options->layout == BPK_LAYOUT_NESTED ? write_nested_chart(job, item, error)
                                                     : write_chart(job, planned, job->pending[item], error);
}

static bpk_result consume(void *user, size_t item, bpk_error *error) {
    assembly *job = user;
    const planned_file *planned = &job->plan->files[item];
    report_on_file(job, planned, job->pending[item]);
    bpk_result result = write_item(job, item, error);
    free_pending(&job->pending[item]);
    job->bytes_done += source_at(job->plan->source, planned->number)->size;
    return result == BPK_OK ? report_progress(job->plan->reporter, job->bytes_done, job->bytes_total, error) : result;
}

static bpk_result heartbeat(void *user, bpk_error *error) {
    const assembly *job = user;
    return report_progress(job->plan->reporter, job->bytes_done, job->bytes_total, error);
}

/* A game's chunks, and those of a later version, go after the song in their own order. */
static bpk_result copy_foreign_chunks(const assembly *job, const bpk_pack *from, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; from && i < from->reader->index.entry_count && result == BPK_OK; i++) {
        const bpk_chunk *chunk = &from->reader->index.entries[i].chunk;
        if (!bpki_type_name(chunk->type) && bpki_chunk_is_ours(chunk->parent)) {
            result = bpk_writer_copy(job->writer, from->reader, chunk, error);
        }
    }
    return blame_pack(result, job->plan->source->label, error);
}

static bpk_result write_version_list(const assembly *job, byte_cursor list, bpk_error *error) {
    chunk_payload payload = {0};
    bpki_payload_add(&payload, list.at, list.left, LEVEL_DEFAULT);
    bpk_result result = bpki_writer_add(job->writer, CHUNK_VERSION_LIST, "", (byte_cursor){0}, &payload, error);
    bpki_payload_free(&payload);
    return result;
}

static bpk_result write_summary(const assembly *job, bpk_error *error) {
    song_summary summary = job->plan->summary;
    summary.reading_revision = bpki_revision_to_write(job->plan->source);
    summary.lists_additions = !job->plan->source->has_unmarked_additions;
    summary.added_runs = buffer_cursor(&job->added_runs);
    summary.removed = buffer_cursor(&job->plan->source->removed);
    byte_buffer bytes = {.failed = job->added_runs.failed || job->plan->source->removed.failed};
    bpki_summary_encode(&bytes, &summary);
    bpk_result result =
        bytes.failed ? FAIL_MEMORY(error) : bpki_writer_set_summary(job->writer, buffer_cursor(&bytes), error);
    bpki_buffer_free(&bytes);
    return result;
}

static bpk_result train_models(assembly *job, bpk_error *error) {
    bool *is_new = bpki_allocate(NULL, job->plan->file_count, sizeof *is_new, error);
    bpk_result result = is_new ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < job->plan->file_count && result == BPK_OK; i++) {
        result = bpki_may_use_model(job->plan, &job->plan->files[i], &is_new[i], error);
    }
    if (result == BPK_OK) {
        result = bpki_train_models(job->plan, is_new, &job->models, error);
    }
    free(is_new);
    return result;
}

/* The summary is written first to keep its place, and again once its counts and fingerprint are known. */
static bpk_result write_song(assembly *job, const bpk_pack *chunks_from, bpk_error *error) {
    bpk_result result = write_summary(job, error);
    if (result == BPK_OK) {
        result = train_models(job, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    work_pipeline work = {.item_count = job->plan->file_count,
                          .threads = job->options->threads,
                          .user = job,
                          .produce = produce,
                          .consume = consume,
                          .weigh = weigh,
                          .heartbeat = heartbeat,
                          .is_watched = true};
    result = bpki_pipeline_run(&work, error);
    if (result != BPK_OK) {
        return result;
    }
    song_summary *summary = &job->plan->summary;
    const song_source *source = job->plan->source;
    bpki_fingerprint(source, job->digests, chunks_from, summary->song.fingerprint);
    memcpy(summary->origin, source->has_origin ? source->origin : summary->song.fingerprint, FINGERPRINT_SIZE);
    return write_summary(job, error);
}

static bpk_result write_pack(assembly *job, pack_parts parts, bpk_error *error) {
    bpk_result result = job->plan->file_count > 0 ? write_song(job, parts.chunks_from, error) : BPK_OK;
    if (result == BPK_OK && parts.version_list.left > 0) {
        result = write_version_list(job, parts.version_list, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    result = copy_foreign_chunks(job, parts.chunks_from, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpk_writer_finish(job->writer, error);
    if (result == BPK_OK && !bpki_summary_is_valid(&job->plan->summary, bpki_writer_size(job->writer))) {
        return FAIL_IN(error, job->plan->source->label, BPK_ERROR_LIMIT,
                       "the song's summary is not one that a game would take");
    }
    return result;
}

bpk_result bpki_assemble_parts(pack_parts parts, bpk_write_fn write, void *user, file_digest *digests,
                               bpk_error *error) {
    song_plan *plan = parts.plan;
    assembly job = {.plan = plan, .options = plan->source->options, .digests = digests};
    for (uint32_t i = 0; i < plan->file_count; i++) {
        job.bytes_total += source_at(plan->source, i)->size;
    }
    bpk_summary *song = &plan->summary.song;
    song->sound_count = song->image_count = 0;
    song->decoded_size = 0;
    song->source_size = job.bytes_total;
    song->file_count = plan->file_count;
    song->profile = job.options->profile;
    song->layout = job.options->layout;
    job.pending = bpki_allocate_zeroed(NULL, plan->file_count, sizeof(prepared_file *), error);
    job.types = bpki_allocate(NULL, plan->file_count, sizeof *job.types, error);
    bpki_holders_init(&job.holders);
    bpki_encode_added_runs(plan->source, &job.added_runs);
    bpk_result result =
        job.pending && job.types ? bpk_writer_open(write, user, NULL, &job.writer, error) : BPK_ERROR_MEMORY;
    if (result == BPK_OK) {
        result = write_pack(&job, parts, error);
    }
    for (uint32_t i = 0; job.pending && i < plan->file_count; i++) {
        free_pending(&job.pending[i]);
    }
    bpk_writer_close(job.writer);
    bpki_models_free(&job.models);
    bpki_written_headers_free(&job.headers);
    bpki_holders_free(&job.holders);
    bpki_buffer_free(&job.added_runs);
    free(job.pending);
    free(job.types);
    return result;
}

bpk_result bpki_assemble(song_plan *plan, bpk_write_fn write, void *user, bpk_error *error) {
    file_digest *digests = bpki_allocate(NULL, plan->file_count, sizeof *digests, error);
    pack_parts parts = {.plan = plan, .chunks_from = plan->source->pack};
    bpk_result result = digests ? bpki_assemble_parts(parts, write, user, digests, error) : BPK_ERROR_MEMORY;
    free(digests);
    return result;
}
