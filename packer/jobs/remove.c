/* Taking files out of a pack. */
#include <bmspack/export.h>

#include "packer/base/path.h"
#include "packer/charts/named_files.h"
#include "packer/jobs/edit_pack.h"
#include "packer/jobs/options.h"
#include "packer/text/name_key.h"

#include <inttypes.h>
#include <stdlib.h>

#define NAMES_SHOWN 3u

typedef struct removal {
    const char *const *names;
    size_t name_count;
} removal;

/* Returns how many files lie in the folder, which is typed in any case, and with or without a separator at its end. */
static uint32_t mark_folder(const song_source *source, const char *typed, bool *goes) {
    char *key = bpki_name_key(typed);
    char *folder = key && bpki_path_tidy(key) && *key ? bpki_format("%s/", key) : NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; folder && i < source_count(source); i++) {
        char *name = bpki_name_key(source_at(source, i)->name);
        if (name && lies_in(name, folder)) {
            goes[i] = true;
            count++;
        }
        free(name);
    }
    free(folder);
    free(key);
    return count;
}

static bpk_result mark_named_files(const song_source *source, const removal *job, bool *goes, bpk_error *error) {
    for (size_t i = 0; i < job->name_count; i++) {
        bpk_file_id file = bpk_export_find(source->pack, job->names[i]);
        if (file != BPK_NO_FILE) {
            goes[file] = true;
        } else if (mark_folder(source, job->names[i], goes) == 0) {
            return FAIL_IN(error, source->label, BPK_ERROR_NOT_FOUND,
                           "there is no file called %s, so nothing was removed: `bmspack list` shows the names",
                           job->names[i]);
        }
    }
    return BPK_OK;
}

static bool is_chart(const song_source *source, const source_file *file) {
    return bpk_file_get_info(source->pack, file->packed)->kind == BPK_FILE_CHART;
}

static bpk_result require_a_chart(const song_source *rest, bpk_error *error) {
    for (uint32_t i = 0; i < source_count(rest); i++) {
        if (is_chart(rest, source_at(rest, i))) {
            return BPK_OK;
        }
    }
    return FAIL_IN(error, rest->label, BPK_ERROR_SOURCE,
                   "no chart would be left, so nothing was removed: to be rid of the song, delete the pack");
}

/* The song's files by their names, with and without those that go. */
typedef struct name_change {
    name_index before, after;
} name_change;

/* A name that still finds another file, as kick.wav finds kick.ogg, loses nothing. */
static void report_lost_names(name_change *change, const char *chart, const named_files *named, bool of_sounds,
                              song_reporter *reporter) {
    lookup_table lost = {0};
    byte_buffer shown = {0};
    for (size_t reading = 0; reading < READING_COUNT; reading++) {
        for (byte_cursor names = buffer_cursor(&named->readings[reading]); names.left > 0;) {
            const char *name = take_text(&names);
            bpk_file_id file = bpki_find_named_file(&change->before, chart, name);
            if (bpki_names_a_sound(name) != of_sounds || file == BPK_NO_FILE ||
                bpki_find_named_file(&change->after, chart, name) != BPK_NO_FILE) {
                continue;
            }
            const char *held_as = source_at(change->before.source, file)->name;
            if (table_add_is_new(&lost, held_as) && lost.count <= NAMES_SHOWN) {
                put_bytes(&shown, ", ", shown.size > 0 ? 2 : 0);
                put_bytes(&shown, held_as, strlen(held_as));
            }
        }
    }
    char *text = bpki_finish_text(&shown);
    change->after.failed |= !text || lost.failed;
    if (text && lost.count > 0) {
        bpki_report(reporter, BPK_FINDING_MISSING, chart, 0, "loses %" PRIu64 " %s%s: %s%s", (uint64_t)lost.count,
                    of_sounds ? "sound" : "picture", plural(lost.count), text, lost.count > NAMES_SHOWN ? ", ..." : "");
    }
    free(text);
    bpki_table_free(&lost);
}

static bpk_result report_losers(const song_source *whole, const song_source *rest, song_reporter *reporter,
                                bpk_error *error) {
    name_change change;
    bpki_name_index_open(&change.before, whole);
    bpki_name_index_open(&change.after, rest);
    bpk_result result = change.before.failed || change.after.failed ? FAIL_MEMORY(error) : BPK_OK;
    for (uint32_t i = 0; i < source_count(rest) && result == BPK_OK; i++) {
        const source_file *file = source_at(rest, i);
        named_files named = {0};
        if (is_chart(rest, file)) {
            result = bpki_list_named_files(rest, file, &named, error);
            report_lost_names(&change, file->name, &named, true, reporter);
            report_lost_names(&change, file->name, &named, false, reporter);
        }
        bpki_named_files_free(&named);
    }
    if (change.before.failed || change.after.failed) {
        result = FAIL_MEMORY(error);
    }
    bpki_name_index_close(&change.before);
    bpki_name_index_close(&change.after);
    return result;
}

static bool stays(const source_file *file, uint32_t index, void *goes) {
    (void)index;
    return !((const bool *)goes)[file->packed];
}

static bpk_result remove_files(song_source *source, song_reporter *reporter, void *job, bpk_error *error) {
    bool *goes = bpki_allocate_zeroed(NULL, source_count(source), sizeof *goes, error);
    bpk_result result = goes ? mark_named_files(source, job, goes, error) : BPK_ERROR_MEMORY;
    song_source whole = empty_source(source->label, source->options);
    whole.pack = source->pack;
    if (result == BPK_OK) {
        result = bpki_list_pack(&whole, error);
    }
    if (result == BPK_OK) {
        bpki_source_filter(source, stays, goes);
        result = require_a_chart(source, error);
    }
    if (result == BPK_OK) {
        /* Every chart is named, however many there are. */
        reporter->tells_all = true;
        result = report_losers(&whole, source, reporter, error);
        reporter->tells_all = false;
    }
    /* It was only borrowed. */
    whole.pack = NULL;
    bpki_source_close(&whole);
    free(goes);
    return result;
}

bpk_result bpk_packer_remove(const char *pack, const char *const *names, size_t name_count,
                             const bpk_packer_options *options, bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_take_options(&chosen, options, error);
    return result == BPK_OK ? bpki_edit_pack(pack, chosen, remove_files, &(removal){names, name_count}, error) : result;
}
