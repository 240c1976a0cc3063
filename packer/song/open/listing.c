#include "packer/song/open/listing.h"

#include "chunkspec/format.h"
#include "chunkspec/records/head.h"
#include "packer/song/charts/compile.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/folder.h"
#include "packer/song/source/names.h"

#include <stdlib.h>

#define NAMES_SHOWN 5u

void bpki_note_hidden(hidden_names *names, const char *path) {
    const char *inner = strstr(path, "/."), *hidden = *path == '.' || !inner ? path : inner + 1;
    size_t length = (size_t)(hidden - path) + strcspn(hidden, "/"), count = names->seen.count;
    bpki_table_add(&names->seen, path, length, 0);
    if (names->seen.count > count && count < NAMES_SHOWN) {
        put_bytes(&names->shown, ", ", count > 0 ? 2 : 0);
        put_bytes(&names->shown, path, length + (path[length] == '/'));
    }
}

bpk_result bpki_report_hidden(hidden_names *names, song_reporter *reporter, bpk_error *error) {
    size_t count = names->seen.count;
    char *shown = count > 0 ? bpki_finish_text(&names->shown) : NULL;
    bool failed = names->seen.failed || (count > 0 && !shown);
    if (shown) {
        bpki_report_hinting(reporter, BPK_HINT_HIDDEN, BPK_FINDING_ODD_FILE, "", 0, "hidden files are left out: %s%s",
                            shown, count > NAMES_SHOWN ? ", ..." : "");
    }
    free(shown);
    bpki_table_free(&names->seen);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* Any file that a player might pick for the name counts as named. */
static void reveal_candidates(song_source *source, name_index *index, const char *chart, const char *name) {
    candidate_list found = {0};
    bpki_list_candidates(index, &(file_reference){.chart = chart, .name = name, .role = ROLE_SOUND}, name, &found);
    bpki_list_candidates(index, &(file_reference){.chart = chart, .name = name, .role = ROLE_VISUAL}, name, &found);
    for (size_t i = 0; i < found.count; i++) {
        source_file *file = source_at(source, found.items[i].file);
        /* A chart that came to light would name more. */
        file->is_hidden &= bpki_is_chart_name(file->name);
    }
    ARRAY_FREE(found);
}

static bpk_result reveal_named_files(song_source *source, bpk_error *error) {
    name_index index;
    bpki_name_index_open(&index, source);
    for (uint32_t i = 0; i < source_count(source) && !index.failed; i++) {
        const source_file *chart = source_at(source, i);
        if (chart->is_hidden || !bpki_is_chart_name(chart->name) || bpki_excludes(&source->settings, chart->name)) {
            continue;
        }
        /* Any other failure is met again when the chart is compiled. */
        named_files named = {0};
        index.failed = bpki_list_named_files(source, chart, &named, &(bpk_error){0}) == BPK_ERROR_MEMORY;
        for (size_t reading = 0; reading < READING_COUNT && !index.failed; reading++) {
            for (byte_cursor rest = buffer_cursor(&named.readings[reading]); rest.left > 0;) {
                reveal_candidates(source, &index, chart->name, take_text(&rest));
            }
        }
        bpki_named_files_free(&named);
    }
    bool failed = index.failed;
    bpki_name_index_close(&index);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

typedef struct sifting {
    song_source *source;
    song_reporter *reporter;
    hidden_names hidden;
    bool failed; /* for lack of memory */
} sifting;

/* A pack may have been given any name, and a file of the song may end in ".ck". Media are too many to open twice. */
static bool is_a_pack(sifting *job, const source_file *file) {
    const char *name = file->name;
    if (bpki_has_extension(name, bpki_sound_extensions) || bpki_has_extension(name, bpki_image_extensions) ||
        bpki_has_extension(name, bpki_video_extensions) || bpki_is_chart_name(name)) {
        return false;
    }
    byte_buffer start = {0};
    job->failed |= bpki_source_read_start(job->source, file, &start, &(bpk_error){0}) == BPK_ERROR_MEMORY;
    bool is_pack = start.size >= HEAD_SIZE && bpki_head_has_signature(start.data);
    bpki_buffer_free(&start);
    return is_pack;
}

/* Packing a folder from inside it leaves its pack there, which is no news. */
static bool is_the_songs_own_pack(const song_source *source, const char *name) {
    char *stem = bpki_disk_stem(source->label);
    const char *rest = stem && !source->is_addition ? after_word(name, stem) : NULL;
    free(stem);
    return rest && strcmp(rest, ".ck") == 0;
}

static bool is_not_private(const source_file *file, uint32_t index, void *user) {
    (void)index;
    sifting *job = user;
    if (file->is_hidden) {
        bpki_note_hidden(&job->hidden, file->name);
        bpki_report_left_out(job->reporter, file->name, LEFT_OUT_AS_HIDDEN);
        return false;
    }
    if (file->packed != BPK_NO_FILE || !is_a_pack(job, file)) {
        return true;
    }
    if (!is_the_songs_own_pack(job->source, file->name)) {
        bpki_report(job->reporter, BPK_FINDING_ODD_FILE, file->name, 0, "is a pack itself, so it is left out");
    }
    bpki_report_left_out(job->reporter, file->name, "it is a pack already");
    return false;
}

bpk_result bpki_leave_out_private_files(song_source *source, song_reporter *reporter, bpk_error *error) {
    bpk_result result = source->hidden_count > 0 ? reveal_named_files(source, error) : BPK_OK;
    if (result != BPK_OK) {
        return result;
    }
    sifting job = {.source = source, .reporter = reporter, .failed = source->unread_hidden.failed};
    bpki_source_filter(source, is_not_private, &job);
    for (byte_cursor rest = buffer_cursor(&source->unread_hidden); rest.left > 0 && !job.failed;) {
        bpki_note_hidden(&job.hidden, take_text(&rest));
    }
    source->hidden_count = 0;
    bpki_buffer_free(&source->unread_hidden);
    result = bpki_report_hidden(&job.hidden, reporter, error);
    if (result == BPK_OK && source_count(source) > MAX_SONG_FILES && !source->is_tree) {
        return FAIL_IN(error, source->label, BPK_ERROR_LIMIT, "the song passes the limit of %u files", MAX_SONG_FILES);
    }
    return job.failed ? FAIL_MEMORY(error) : result;
}

bpk_result bpki_settle_listing(song_source *source, song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_decode_names(source, error);
    if (result == BPK_OK) {
        result = bpki_leave_out_private_files(source, reporter, error);
    }
    return result == BPK_OK ? bpki_make_names_unique(source, reporter, error) : result;
}

static bool is_not_excluded(const source_file *file, uint32_t index, void *user) {
    (void)index;
    sifting *job = user;
    bool is_excluded;
    job->failed |= bpki_match_exclusions(&job->source->settings, file->name, &is_excluded) != BPK_OK;
    return !is_excluded;
}

bpk_result bpki_apply_reading_options(song_source *source, bpk_error *error) {
    sifting job = {.source = source};
    bpki_source_filter(source, is_not_excluded, &job);
    for (uint32_t i = 0; i < source_count(source) && source->settings.encoding; i++) {
        source_file *file = source_at(source, i);
        if (is_news(source, file) && bpki_is_chart_name(file->name)) {
            file->encoding = source->settings.encoding;
        }
    }
    return job.failed ? FAIL_MEMORY(error) : BPK_OK;
}
