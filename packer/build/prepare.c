#include "packer/build/prepare.h"

#include "chunkspec/records/file_check.h"
#include "packer/build/provenance.h"
#include "packer/build/stream.h"
#include "packer/encode/encode.h"
#include "packer/song/base/blame.h"
#include "packer/song/media/store.h"
#include "runtime/pack/pack.h"

/* Such a file is a long silence or the like. Carrying it over restores it piece by piece, which is check enough. */
static bool is_too_large_to_check_anew(const song_source *source, const pack_file *packed) {
    const pack_file *holder = &source->pack->files[packed->info.content];
    return holder->info.kind == BPK_FILE_SOUND && holder->info.size > (16u << 20) &&
           holder->info.size / 16 > holder->entry->chunk.stored_size;
}

static bpk_profile storing_profile(const song_source *source) {
    return source->is_only_checked ? PROFILE_TRIAL : source->options->profile;
}

void bpki_holders_init(content_holders *holders) {
    *holders = (content_holders){0};
    bpki_os_mutex_init(&holders->lock);
}

void bpki_holders_free(content_holders *holders) {
    bpki_table_free(&holders->by_type);
    bpki_table_free(&holders->by_media);
    bpki_table_free(&holders->by_expectation);
    bpki_os_mutex_destroy(&holders->lock);
}

void bpki_holders_foretell(content_holders *holders, content_key key, uint32_t holder) {
    bpki_os_lock(&holders->lock);
    bpki_table_add(&holders->by_expectation, &key, sizeof key, holder);
    bpki_os_unlock(&holders->lock);
}

/* Returns NOT_IN_TABLE if none is known for this key by expectation. */
static uint32_t foreseen_holder(content_holders *holders, content_key key) {
    bpki_os_lock(&holders->lock);
    uint32_t holder = bpki_table_find(&holders->by_expectation, &key, sizeof key);
    bpki_os_unlock(&holders->lock);
    return holder;
}

void bpki_holders_share_media(content_holders *holders, prepared_file *prepared) {
    stored_file *stored = &prepared->stored;
    file_record *record = &stored->record;
    if (record->codec != CODEC_RECODED_VORBIS) {
        return;
    }
    uint8_t key[DIGEST_SIZE + sizeof stored->model];
    memcpy(key, prepared->media_digest.bytes, DIGEST_SIZE);
    memcpy(key + DIGEST_SIZE, &stored->model, sizeof stored->model);
    uint32_t lender = bpki_table_add(&holders->by_media, key, sizeof key, record->number);
    size_t tail_size = stored->payload.bytes.size - bpki_payload_size(&stored->payload, record->media_blocks);
    /* The summary's decoded size has to be backed by bytes too. */
    bool is_backed = stored->decoded_size <= (uint64_t)tail_size * 4 * MAX_MEDIA_RATIO;
    if (lender == record->number || holders->by_media.failed || record->restore != RESTORE_OGG || !is_backed) {
        return;
    }
    chunk_payload tail = {0};
    bpki_payload_append(&tail, &stored->payload, record->media_blocks, payload_block_count(&stored->payload));
    bpki_payload_free(&stored->payload);
    stored->payload = tail;
    stored->block_frames.size = record->media_blocks = 0;
    record->parameters.vorbis.lender = lender + 1;
}

static void digest_media(const stored_file *stored, file_digest *digest) {
    const file_record *record = &stored->record;
    running_digest running = digest_start();
    digest_add_number(&running, (uint64_t)record->media_blocks << 32 | record->parameters.vorbis.skipped_frames);
    digest_add_number(&running, (uint64_t)record->sample_rate << 32 | record->channels);
    for (uint32_t i = 0; i < record->media_blocks; i++) {
        const data_block *block = &payload_blocks(&stored->payload)[i];
        digest_add_number(&running, (uint64_t)block->stored_size << 32 | block->size);
    }
    digest_add(&running, buffer_cursor(&stored->block_frames));
    digest_add(&running,
               cursor_over(stored->payload.bytes.data, bpki_payload_size(&stored->payload, record->media_blocks)));
    digest_add(&running, buffer_cursor(&stored->vorbis_setup));
    digest_finish(&running, digest->bytes);
}

/* NULL unless the file comes from the source's pack. */
static const pack_file *file_in_pack(const song_source *source, const source_file *file) {
    return source->pack && file->packed != BPK_NO_FILE ? &source->pack->files[file->packed] : NULL;
}

/* How such a file is stored depends on all its family. So unless files are only being added or removed, it is stored
 * again, and the pack comes out as if from the folder. */
static bool has_family(const file_record *record) {
    bool is_paletted =
        record->codec == CODEC_PALETTED || (record->codec == CODEC_RASTER && record->parameters.raster.bits <= 8);
    return is_vorbis(record) || is_paletted;
}

/* Whether a file of the source pack goes into the new one as it is stored. */
static bool should_carry(const song_plan *plan, const planned_file *planned) {
    const song_source *source = plan->source;
    const pack_file *packed = file_in_pack(source, source_at(source, planned->number));
    if (!packed || source->is_only_checked) {
        return packed && is_too_large_to_check_anew(source, packed);
    }
    const pack_file *holder = &source->pack->files[packed->info.content];
    file_chunk chunk = chunk_of_entry(holder->entry);
    if (bpki_file_check(&holder->record, &chunk, &(media_extent){0}) != FILE_VALID) {
        return false;
    }
    if (holder->info.kind == BPK_FILE_SOUND || holder->info.kind == BPK_FILE_IMAGE) {
        bool is_outdated = (reading_revision_of(source->pack) < bpki_revision_to_write(source) ||
                            (has_family(&holder->record) && !source->is_addition)) &&
                           !record_is_from_later(&holder->record);
        return source->pack->summary->profile == source->options->profile && !is_outdated;
    }
    /* The rest are cheap to store again, and may then prove readable after all. */
    bool keeps_its_type = (holder->info.kind == BPK_FILE_CHART) == (planned->chart != NULL);
    return keeps_its_type && (holder->info.kind == BPK_FILE_VIDEO || record_is_from_later(&holder->record));
}

bpk_result bpki_may_use_model(const song_plan *plan, const planned_file *planned, bool *may, bpk_error *error) {
    *may = false;
    if (plan->source->options->profile != BPK_PROFILE_COMPACT || !(planned->expected & (EXPECT_SOUND | EXPECT_IMAGE)) ||
        should_carry(plan, planned)) {
        return BPK_OK;
    }
    uint16_t streamed_type;
    bpk_result result = bpki_choose_streamed_type(plan->source, planned, &streamed_type, error);
    *may = streamed_type == NOT_STREAMED;
    return result;
}

static bpk_result carry(const song_source *source, const source_file *file, prepared_file *prepared, bpk_error *error) {
    bpk_result result =
        blame_pack(bpki_stored_load(source->pack, file->packed, &prepared->stored, error), source->label, error);
    if (result != BPK_OK) {
        return result;
    }
    if (record_is_from_later(&prepared->stored.record)) {
        prepared->later_form = prepared->stored.record.number;
    }
    bool has_original = prepared->stored.record.restore != RESTORE_NONE;
    if (has_original) {
        result = bpki_digest_file(source, file, NULL, &prepared->digest, error);
    }
    if (!has_original || result == BPK_ERROR_VERSION) {
        result = bpki_digest_stored_form(&prepared->stored, &prepared->digest, error);
    }
    return result;
}

static bpk_result store(const song_source *source, const planned_file *planned, const song_models *models,
                        content_holders *holders, prepared_file *prepared, bpk_error *error) {
    byte_buffer original = {0};
    bpk_result result = bpki_source_read(source, source_at(source, planned->number), &original, error);
    if (result != BPK_OK) {
        goto done;
    }
    digest_bytes(buffer_cursor(&original), prepared->digest.bytes);
    prepared->foreseen_holder =
        foreseen_holder(holders, (content_key){prepared->digest, planned->expected, NO_LATER_FORM});
    if (prepared->foreseen_holder != NOT_IN_TABLE) {
        goto done;
    }
    result = bpki_store_file(buffer_cursor(&original), planned->expected, storing_profile(source), &prepared->stored,
                             &prepared->fault, error);
    if (result == BPK_OK) {
        result = bpki_apply_models(models, &prepared->stored, buffer_cursor(&original), error);
    }
done:
    bpki_buffer_free(&original);
    return result;
}

static bpk_result prepare_to_stream(const song_source *source, const source_file *file, prepared_file *prepared,
                                    bpk_error *error) {
    prepared->is_streamed = true;
    prepared->has_no_twin = !bpki_has_twin_in_size(source, file);
    return prepared->has_no_twin ? BPK_OK : bpki_digest_file(source, file, NULL, &prepared->digest, error);
}

static bpk_result prepare_chart(const source_file *file, const compiled_chart *chart, prepared_file *prepared,
                                bpk_error *error) {
    if (memcmp(chart->summary.sha256, prepared->digest.bytes, DIGEST_SIZE) != 0) {
        return FAIL_IN(error, place_of(file), BPK_ERROR_IO, FILE_HAS_CHANGED);
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_payload_add(&prepared->chart_parts[i], chart->parts[i].data, chart->parts[i].size, LEVEL_DEFAULT);
    }
    return BPK_OK;
}

bpk_result bpki_prepare_file(const song_plan *plan, const planned_file *planned, const song_models *models,
                             content_holders *holders, prepared_file *prepared, bpk_error *error) {
    const source_file *file = source_at(plan->source, planned->number);
    prepared->foreseen_holder = NOT_IN_TABLE;
    prepared->later_form = NO_LATER_FORM;
    const pack_file *packed = file_in_pack(plan->source, file);
    if (packed && packed->record.content != packed->record.number) {
        prepared->copy_fields = packed->record.later_bytes;
    }
    bpk_result result = bpki_choose_streamed_type(plan->source, planned, &prepared->stored.type, error);
    if (result != BPK_OK || prepared->stored.type != NOT_STREAMED) {
        return result == BPK_OK ? prepare_to_stream(plan->source, file, prepared, error) : result;
    }
    bool carries = should_carry(plan, planned);
    result = carries ? BPK_OK : store(plan->source, planned, models, holders, prepared, error);
    prepared->is_unreadable = packed && result == BPK_ERROR_VERSION;
    if (carries || prepared->is_unreadable) {
        result = carry(plan->source, file, prepared, error);
    }
    if (result == BPK_OK && prepared->stored.record.codec == CODEC_RECODED_VORBIS) {
        digest_media(&prepared->stored, &prepared->media_digest);
    }
    return result == BPK_OK && planned->chart ? prepare_chart(file, planned->chart, prepared, error) : result;
}

void bpki_prepared_free(prepared_file *prepared) {
    bpki_stored_free(&prepared->stored);
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_payload_free(&prepared->chart_parts[i]);
    }
}
