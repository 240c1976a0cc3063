#include "packer/library/import/merge.h"

#include "packer/build/provenance.h"
#include "packer/song/base/path.h"

typedef struct merging {
    song_files *song;
    const merge_order *order;
    merge_outcome *outcome;
    uint32_t old_count;
    ARRAY(uint32_t) origins; /* of each file that has been added, among the order's */
    bool has_new_chart, has_new_media;
    bpk_error *error;
} merging;

static const char *name_at(const song_files *files, uint32_t file) {
    return source_at(files->source, file)->name;
}

static bool goes_on(const merging *job, bpk_result result) {
    return result == BPK_OK && job->outcome->clash == BPK_NO_FILE;
}

#define CLASH(job, file, ...)                                                                                          \
    ((job)->outcome->clash = (file), bpki_error_set(&(job)->outcome->reason, BPK_ERROR_SOURCE, __VA_ARGS__))

/* ---- Adding the files. */

static bpk_result append(merging *job, uint32_t file, const char *name) {
    if (!ARRAY_ADD(job->origins, file)) {
        return FAIL_MEMORY(job->error);
    }
    job->outcome->added_count++;
    job->has_new_chart |= bpki_is_chart_name(name);
    job->has_new_media |= job->order->roles[file] == MERGE_NAMED || !bpki_names_a_sound(name) ||
                          bpki_has_extension(name, bpki_sound_extensions);
    bpk_result result = bpki_copy_file(job->song, job->order->files, file, name, NULL, job->error);
    if (result == BPK_OK) {
        source_at(job->song->source, source_count(job->song->source) - 1)->is_added = true;
    }
    return result;
}

/* Gives the song's file of this name if there is one, and whether it has the bytes of the order's `file`. */
static bpk_result look_at_name(const merging *job, const char *name, uint32_t file, uint32_t *namesake,
                               bool *is_equal) {
    *is_equal = false;
    bpk_result result = bpki_find_namesake(job->song, name, namesake, job->error);
    if (result != BPK_OK || *namesake == BPK_NO_FILE) {
        return result;
    }
    return bpki_compare_bytes(job->song, *namesake, job->order->files, file, is_equal, job->error);
}

static bpk_result append_beside(merging *job, uint32_t file, const char *name) {
    for (uint32_t number = 2;; number++) {
        char *other = bpki_numbered_name(name, number);
        uint32_t namesake = BPK_NO_FILE, own = BPK_NO_FILE;
        bool is_equal = false;
        bpk_result result = other ? look_at_name(job, other, file, &namesake, &is_equal) : FAIL_MEMORY(job->error);
        if (result == BPK_OK) {
            result = bpki_find_namesake(job->order->files, other + strlen(job->order->folder), &own, job->error);
        }
        bool is_free = result == BPK_OK && namesake == BPK_NO_FILE && own == BPK_NO_FILE;
        result = is_free ? append(job, file, other) : result;
        free(other);
        if (is_free || is_equal || result != BPK_OK) {
            return result;
        }
    }
}

/* What a new add-on needs comes back with it. */
static bpk_result stays_out(const merging *job, uint32_t file, bool *is_out) {
    const merge_order *order = job->order;
    bool is_needed = order->roles[file] == MERGE_NAMED && job->has_new_chart && !order->is_whole;
    *is_out = false;
    if (order->brings_back || is_needed || job->song->source->removed.size == 0) {
        return BPK_OK;
    }
    file_digest digest;
    bpk_result result = bpki_digest_of(order->files, file, &digest, job->error);
    const char *name = order->roles[file] == MERGE_NAMED ? name_at(order->files, file) : NULL;
    *is_out = result == BPK_OK && bpki_was_removed(buffer_cursor(&job->song->source->removed), name, &digest);
    return result;
}

static bpk_result take_as(merging *job, uint32_t file, const char *name) {
    const merge_order *order = job->order;
    uint32_t namesake, twin = BPK_NO_FILE;
    bool is_equal, is_out;
    bpk_result result = look_at_name(job, name, file, &namesake, &is_equal);
    if (result == BPK_OK && !is_equal && is_chart_at(order->files, file)) {
        result = bpki_find_bytes_of(job->song, order->files, file, &twin, job->error);
    }
    if (result != BPK_OK || is_equal || (twin != BPK_NO_FILE && is_chart_at(job->song, twin))) {
        return result;
    }
    result = stays_out(job, file, &is_out);
    if (result != BPK_OK || is_out) {
        order->roles[file] = MERGE_NOT;
        job->outcome->removed_count++;
        return result;
    }
    /* Of two names that came together and differ only in case, each stays as it is. */
    if (namesake == BPK_NO_FILE || (namesake >= job->old_count && strcmp(name, name_at(job->song, namesake)) != 0)) {
        return append(job, file, name);
    }
    if (order->overwrites && (order->roles[file] == MERGE_NAMED || is_chart_at(order->files, file))) {
        job->outcome->added_count++;
        return bpki_replace_file(job->song, namesake, order->files, file, job->error);
    }
    if (order->roles[file] == MERGE_NAMED) {
        CLASH(job, file, "the pack has another file called %s", name);
        return BPK_OK;
    }
    return append_beside(job, file, name);
}

static bpk_result take_files(merging *job, bool takes_charts) {
    song_files *files = job->order->files;
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(files->source) && goes_on(job, result); i++) {
        if (job->order->roles[i] != MERGE_NOT && is_chart_at(files, i) == takes_charts) {
            char *name = bpki_format("%s%s", job->order->folder, name_at(files, i));
            result = name ? take_as(job, i, name) : FAIL_MEMORY(job->error);
            free(name);
        }
    }
    return result;
}

/* ---- What that changes. A name finds a file under other extensions and in other folders too, so a new file that
 * replaces none may still take the place of one. */

static bool is_usable(const song_files *files, uint32_t number) {
    const source_file *file = source_at(files->source, number);
    return file->packed == BPK_NO_FILE || bpk_file_get_info(files->source->pack, file->packed)->kind != BPK_FILE_OTHER;
}

/* The file that the name finds among the first `count`, or BPK_NO_FILE. */
static uint32_t find_among(const song_files *files, name_index *index, const char *chart, const char *name,
                           uint32_t count) {
    candidate_list found = {0};
    file_reference reference = {.chart = chart, .role = bpki_names_a_sound(name) ? ROLE_SOUND : ROLE_VISUAL};
    bpki_list_candidates(index, &reference, name, &found);
    uint32_t file = BPK_NO_FILE;
    for (size_t i = 0; i < found.count && file == BPK_NO_FILE; i++) {
        const file_candidate *candidate = &found.items[i];
        if (candidate->file < count && !candidate->is_only_spare && is_usable(files, candidate->file)) {
            file = candidate->file;
        }
    }
    ARRAY_FREE(found);
    return file;
}

static bpk_result comes_along(const merging *job, uint32_t chart, bool *comes) {
    uint32_t twin;
    bpk_result result = bpki_find_bytes_of(job->order->files, job->song, chart, &twin, job->error);
    *comes = twin != BPK_NO_FILE;
    return result;
}

static bpk_result check_old_name(merging *job, name_index *before, name_index *after, uint32_t chart,
                                 const char *name) {
    song_files *song = job->song;
    uint32_t new = find_among(song, after, name_at(song, chart), name, UINT32_MAX);
    if (new == BPK_NO_FILE || new < job->old_count) {
        return BPK_OK;
    }
    uint32_t old = find_among(song, before, name_at(song, chart), name, job->old_count);
    bool is_harmless = old == BPK_NO_FILE && job->order->is_whole;
    bpk_result result = BPK_OK;
    if (old != BPK_NO_FILE) {
        result = bpki_compare_bytes(song, old, song, new, &is_harmless, job->error);
    } else if (!is_harmless) {
        result = comes_along(job, chart, &is_harmless);
    }
    if (result == BPK_OK && !is_harmless) {
        CLASH(job, job->origins.items[new - job->old_count], "its %s would change what %s %s", name_at(song, new),
              name_at(song, chart), bpki_names_a_sound(name) ? "plays" : "shows");
    }
    return result;
}

static bpk_result check_old_charts(merging *job, name_index *after) {
    song_source old = *job->song->source;
    old.files.count = job->old_count;
    name_index before;
    bpki_name_index_open(&before, &old);
    bpk_result result = BPK_OK;
    for (uint32_t chart = 0; chart < job->old_count && !before.failed && goes_on(job, result); chart++) {
        named_files named = {0};
        result = is_chart_at(job->song, chart) ? bpki_named_by(job->song, chart, &named, job->error) : BPK_OK;
        for (size_t i = 0; i < READING_COUNT; i++) {
            for (byte_cursor names = buffer_cursor(&named.readings[i]); names.left > 0 && goes_on(job, result);) {
                result = check_old_name(job, &before, after, chart, take_text(&names));
            }
        }
    }
    result = before.failed ? FAIL_MEMORY(job->error) : result;
    bpki_name_index_close(&before);
    return result;
}

static bool was_added(const merging *job, uint32_t file) {
    for (size_t i = 0; i < job->origins.count; i++) {
        if (job->origins.items[i] == file) {
            return true;
        }
    }
    return false;
}

static bpk_result check_own_chart(merging *job, name_index *after, uint32_t chart) {
    song_files *files = job->order->files;
    chart_reach reach;
    bpk_result result = bpki_reach_of(files, chart, &reach, NULL, job->error);
    while (reach.names.left > 0 && goes_on(job, result)) {
        const char *name = take_text(&reach.names);
        uint32_t own = find_among(files, &files->index, name_at(files, chart), name, UINT32_MAX);
        uint32_t found = find_among(job->song, after, name_at(files, chart), name, UINT32_MAX);
        bool is_equal = true;
        if (own != BPK_NO_FILE && found < job->old_count && was_added(job, own)) {
            result = bpki_compare_bytes(job->song, found, files, own, &is_equal, job->error);
        }
        if (result == BPK_OK && !is_equal) {
            CLASH(job, own, "its charts would find the pack's %s in place of %s", name_at(job->song, found),
                  name_at(files, own));
        }
    }
    return result;
}

static bpk_result check_charts(merging *job) {
    name_index *after = bpki_index_of(job->song);
    bpk_result result = after ? check_old_charts(job, after) : FAIL_MEMORY(job->error);
    song_files *files = job->order->files;
    for (uint32_t i = 0; i < source_count(files->source) && job->order->plays_its_own && goes_on(job, result); i++) {
        result = is_chart_at(files, i) ? check_own_chart(job, after, i) : BPK_OK;
    }
    return result == BPK_OK && after->failed ? FAIL_MEMORY(job->error) : result;
}

static void report_new_names(const merging *job, song_reporter *reporter) {
    for (size_t i = 0; i < job->origins.count; i++) {
        const char *own = name_at(job->order->files, job->origins.items[i]),
                   *given = name_at(job->song, job->old_count + (uint32_t)i);
        if (strcmp(own, given + strlen(job->order->folder)) != 0) {
            bpki_report(reporter, BPK_FINDING_KEPT, own, 0, "stays, and the new file of this name goes in as %s",
                        given);
        }
    }
}

bpk_result bpki_merge(song_files *song, const merge_order *order, song_reporter *reporter, merge_outcome *outcome,
                      bpk_error *error) {
    *outcome = (merge_outcome){.clash = BPK_NO_FILE};
    merging job = {song, order, outcome, .old_count = source_count(song->source), .error = error};
    bpk_result result = take_files(&job, true);
    if (goes_on(&job, result)) {
        result = take_files(&job, false);
    }
    if (goes_on(&job, result) && job.has_new_media && !order->overwrites) {
        result = check_charts(&job);
    }
    if (goes_on(&job, result)) {
        report_new_names(&job, reporter);
    } else {
        bpki_drop_files_from(song, job.old_count);
        outcome->added_count = 0;
    }
    ARRAY_FREE(job.origins);
    return result;
}

static bool has_other_chunks(const bpk_pack *pack, const bpk_pack *held) {
    file_digest none = {0}, own = pack ? bpki_digest_foreign_chunks(pack) : none,
                other = held ? bpki_digest_foreign_chunks(held) : none;
    return !digests_are_equal(&own, &none) && !digests_are_equal(&own, &other);
}

static void report_left_out(const song_files *song, const merge_order *order, song_listener listener) {
    const song_source *source = order->files->source;
    song_reporter accountant = {.listener = listener, .source = source->label, .accounts = true};
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (order->roles[i] == MERGE_NOT) {
            bpki_report_left_out(&accountant, name_at(order->files, i), LEFT_OUT_AS_REMOVED);
        }
    }
    if (has_other_chunks(source->pack, song->source->pack)) {
        bpki_report(&accountant, BPK_FINDING_ODD_FILE, "", 0,
                    "a game's chunks in it are left out, since only files are merged");
    }
}

bpk_result bpki_merge_song(song_files *song, merge_order order, song_reporter *reporter, merge_outcome *outcome,
                           bpk_error *error) {
    uint32_t count = source_count(order.files->source);
    bool *is_named = bpki_allocate_zeroed(NULL, count, sizeof *is_named, error);
    order.roles = bpki_allocate(NULL, count, sizeof *order.roles, error);
    order.folder = "";
    order.is_whole = true;
    bpk_result result = is_named && order.roles ? BPK_OK : BPK_ERROR_MEMORY;
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        result =
            is_chart_at(order.files, i) ? bpki_reach_of(order.files, i, &(chart_reach){0}, is_named, error) : BPK_OK;
    }
    if (result != BPK_OK) {
        goto done;
    }
    for (uint32_t i = 0; i < count; i++) {
        order.roles[i] = is_named[i] ? MERGE_NAMED : MERGE_OTHER;
    }
    result = bpki_merge(song, &order, reporter, outcome, error);
    if (result == BPK_OK && outcome->clash == BPK_NO_FILE && !reporter->muted) {
        report_left_out(song, &order, reporter->listener);
    }
done:
    free(is_named);
    free(order.roles);
    return result;
}
