#include "packer/build/prepare.h"

#include "packer/base/blame.h"
#include "packer/codecs/store.h"
#include "packer/export/file.h"
#include "runtime/pack/pack.h"

/* Media from a pack of the same profile is not encoded again. */
static bool can_carry(const song_plan *plan, const source_file *file) {
    const bpk_pack *pack = plan->source->pack;
    return file->packed != BPK_NO_FILE && pack->summary->profile == plan->source->options->profile &&
           !plan->decodes_all && pack->files[file->packed].info.kind >= BPK_FILE_SOUND;
}

/* For a file whose original is not to be had. Equal samples are another sound at another rate, so the record counts. */
static bpk_result digest_stored_form(const stored_file *stored, file_digest *digest, bpk_error *error) {
    file_record nameless = stored->record;
    nameless.number = nameless.content = 0;
    nameless.disk_name = nameless.encoding = "";
    byte_buffer attributes = {0};
    bpki_file_record_encode(&attributes, stored->type, &nameless);
    running_digest running = digest_start();
    digest_add(&running, buffer_cursor(&attributes));
    digest_add(&running, buffer_cursor(&stored->payload.bytes));
    digest_finish(&running, digest->bytes);
    bpk_result result = buffer_result(&attributes, error);
    bpki_buffer_free(&attributes);
    return result;
}

static bpk_result carry(const song_source *source, const source_file *file, prepared_file *prepared, bpk_error *error) {
    bpk_result result =
        blame_pack(bpki_stored_load(source->pack, file->packed, &prepared->stored, error), source->label, error);
    if (result != BPK_OK) {
        return result;
    }
    if (prepared->stored.record.restore == RESTORE_NONE) {
        return digest_stored_form(&prepared->stored, &prepared->digest, error);
    }
    byte_buffer original = {0};
    result = bpki_source_read(source, file, &original, error);
    digest_bytes(buffer_cursor(&original), prepared->digest.bytes);
    bpki_buffer_free(&original);
    return result;
}

static bpk_result store(const song_source *source, const planned_file *planned, content_holders *holders,
                        prepared_file *prepared, bpk_error *error) {
    byte_buffer original = {0};
    bpk_result result = bpki_source_read(source, source_at(source, planned->number), &original, error);
    if (result == BPK_OK) {
        digest_bytes(buffer_cursor(&original), prepared->digest.bytes);
        prepared->foreseen_holder = bpki_holders_foreseen(holders, (content_key){prepared->digest, planned->expected});
    }
    if (result == BPK_OK && prepared->foreseen_holder == NOT_IN_TABLE) {
        result = bpki_store_file(buffer_cursor(&original), planned->expected, source->options->profile,
                                 &prepared->stored, &prepared->fault, error);
    }
    bpki_buffer_free(&original);
    return result;
}

static bpk_result prepare_chart(const source_file *file, const compiled_chart *chart, prepared_file *prepared,
                                bpk_error *error) {
    if (memcmp(chart->summary.sha256, prepared->digest.bytes, DIGEST_SIZE) != 0) {
        return FAIL_IN(error, place_of(file), BPK_ERROR_IO, "the file changed while the song was being packed");
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_payload_add(&prepared->chart_parts[i], chart->parts[i].data, chart->parts[i].size, LEVEL_DEFAULT);
    }
    return BPK_OK;
}

bpk_result bpki_prepare_file(const song_plan *plan, const planned_file *planned, content_holders *holders,
                             prepared_file *prepared, bpk_error *error) {
    const source_file *file = source_at(plan->source, planned->number);
    prepared->foreseen_holder = NOT_IN_TABLE;
    bpk_result result = can_carry(plan, file) ? carry(plan->source, file, prepared, error)
                                              : store(plan->source, planned, holders, prepared, error);
    return result == BPK_OK && planned->chart ? prepare_chart(file, planned->chart, prepared, error) : result;
}

void bpki_prepared_free(prepared_file *prepared) {
    bpki_stored_free(&prepared->stored);
    for (size_t i = 0; i < PART_COUNT; i++) {
        bpki_payload_free(&prepared->chart_parts[i]);
    }
}
