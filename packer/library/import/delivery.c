#include "packer/library/import/delivery.h"

#include "packer/pack/edit.h"
#include "packer/song/base/path.h"

#include <stdlib.h>

typedef struct loading {
    const bundle_delivery *delivery;
    song_source *target;
    song_reporter *reporter;
    bool *goes; /* for each file of the bundle */
    bpk_error *error;
} loading;

typedef enum name_state { NAME_IS_FREE, NAME_HAS_THIS_FILE, NAME_HAS_ANOTHER_FILE } name_state;

static bpk_result look_at_name(const loading *job, const char *name, const source_file *file, name_state *state) {
    const source_file *old = bpki_find_packed(job->target, name);
    bool are_equal = false;
    bpk_result result =
        old ? bpki_compare_files(job->target, old, file, job->reporter, &are_equal, job->error) : BPK_OK;
    if (result == BPK_ERROR_UNSUPPORTED) {
        /* An instant pack has no original to compare with, so the size has to do. */
        are_equal = true;
        result = BPK_OK;
    }
    if (!old) {
        *state = NAME_IS_FREE;
    } else {
        *state = are_equal ? NAME_HAS_THIS_FILE : NAME_HAS_ANOTHER_FILE;
    }
    return result;
}

static bool holds_chart(const bpk_pack *pack, const add_on *chart) {
    const bpk_summary *song = bpk_pack_summary(pack);
    for (uint32_t i = 0; i < song->chart_count; i++) {
        if (memcmp(bpk_summary_chart(song, i)->sha256, chart->digest.bytes, DIGEST_SIZE) == 0) {
            return true;
        }
    }
    return false;
}

/* A chart and what it names cannot go by other names, so one that is taken fails the chart. */
static bpk_result note_if_new(const loading *job, add_on *chart, uint32_t number, byte_buffer *new_files) {
    const source_file *file = source_at(&job->delivery->bundle->files, number);
    name_state state;
    bpk_result result = look_at_name(job, file->name, file, &state);
    if (state == NAME_HAS_ANOTHER_FILE && !(job->target->options->flags & BPK_PACKER_OVERWRITE)) {
        chart->status = BPK_ROUTE_FAILED;
        (void)FAIL_AS_TAKEN(&chart->error, job->target->label, file->name);
    } else if (state != NAME_HAS_THIS_FILE) {
        put_bytes(new_files, &number, sizeof number);
    }
    return result == BPK_OK ? buffer_result(new_files, job->error) : result;
}

static bpk_result choose_chart(const loading *job, add_on *chart) {
    byte_buffer new_files = {0};
    bpk_result result = BPK_OK;
    if (!holds_chart(job->target->pack, chart)) {
        result = note_if_new(job, chart, chart->file, &new_files);
    }
    for (size_t i = 0; i < ITEM_COUNT(chart->companions, uint32_t) && result == BPK_OK; i++) {
        result = note_if_new(job, chart, ITEMS(chart->companions, uint32_t)[i], &new_files);
    }
    if (chart->status != BPK_ROUTE_FAILED) {
        chart->status = new_files.size > 0 ? BPK_ROUTE_ADDED : BPK_ROUTE_PRESENT;
        for (size_t i = 0; i < ITEM_COUNT(new_files, uint32_t); i++) {
            job->goes[ITEMS(new_files, uint32_t)[i]] = true;
        }
    }
    bpki_buffer_free(&new_files);
    return result;
}

static bpk_result add_copy(const loading *job, const source_file *file, const char *name) {
    source_file copy = *file;
    copy.name = bpki_copy_text(name);
    copy.path = file->path ? bpki_copy_text(file->path) : NULL;
    bool has_memory = copy.name && (copy.path || !file->path);
    const char *disk_name = strcmp(name, file->name) == 0 ? file->disk_name : name;
    copy.disk_name = has_memory ? bpki_copy_text(disk_name) : NULL;
    return bpki_source_add(job->target, copy, job->error);
}

static bool bundle_has_name(const loading *job, const char *name) {
    const song_source *files = &job->delivery->bundle->files;
    uint32_t place = bpki_source_search(files, name);
    return place < source_count(files) && strcmp(source_at(files, place)->name, name) == 0;
}

/* Every other add-on has a readme.txt, so it gives way to the song's as readme~2.txt. */
static bpk_result add_extra(const loading *job, const source_file *file) {
    name_state state = NAME_HAS_ANOTHER_FILE;
    bpk_result result = BPK_OK;
    for (uint32_t number = 1; state == NAME_HAS_ANOTHER_FILE && result == BPK_OK; number++) {
        char *name = number == 1 ? bpki_copy_text(file->name) : bpki_numbered_name(file->name, number);
        if (!name) {
            return FAIL_MEMORY(job->error);
        }
        if (number == 1 || !bundle_has_name(job, name)) {
            result = look_at_name(job, name, file, &state);
        }
        if (result == BPK_OK && state == NAME_IS_FREE) {
            result = add_copy(job, file, name);
        }
        if (state == NAME_IS_FREE && number > 1) {
            bpki_report(job->reporter, BPK_FINDING_KEPT, file->name, 0, "stays, and the add-on's file goes in as %s",
                        name);
        }
        free(name);
    }
    return result;
}

static bpk_result load_files(const loading *job) {
    const bundle_delivery *delivery = job->delivery;
    bpk_result result = BPK_OK;
    bool has_arrived = false;
    for (uint32_t i = 0; i < delivery->chart_count && result == BPK_OK; i++) {
        result = choose_chart(job, delivery->charts[i]);
        has_arrived |= delivery->charts[i]->status != BPK_ROUTE_FAILED;
    }
    const song_source *files = &delivery->bundle->files;
    for (uint32_t i = 0; i < source_count(files) && has_arrived && result == BPK_OK; i++) {
        if (job->goes[i]) {
            result = add_copy(job, source_at(files, i), source_at(files, i)->name);
        } else if (delivery->is_extra[i]) {
            result = add_extra(job, source_at(files, i));
        }
    }
    return result;
}

static bpk_result load_pack(song_source *target, song_reporter *reporter, void *user, bpk_error *error) {
    const bundle_delivery *delivery = user;
    bool *goes = bpki_allocate_zeroed(NULL, source_count(&delivery->bundle->files), sizeof *goes, error);
    bpk_result result = goes ? load_files(&(loading){delivery, target, reporter, goes, error}) : BPK_ERROR_MEMORY;
    free(goes);
    return result == BPK_OK ? bpki_merge_new_files(target, reporter, error) : result;
}

bpk_result bpki_deliver(const bundle_delivery *delivery, const char *pack, const bpk_packer_options *options,
                        bpk_error *error) {
    bundle_delivery copy = *delivery;
    bpk_error failure;
    bpk_result result = bpki_edit_pack(pack, *options, load_pack, &copy, &failure);
    for (uint32_t i = 0; i < delivery->chart_count && result != BPK_OK; i++) {
        delivery->charts[i]->status = BPK_ROUTE_FAILED;
        delivery->charts[i]->error = failure;
    }
    return result == BPK_ERROR_CANCELLED ? FAIL_IN(error, pack, result, "interrupted") : BPK_OK;
}
