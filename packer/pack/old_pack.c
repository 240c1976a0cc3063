#include "packer/pack/old_pack.h"

#include "packer/build/provenance.h"
#include "packer/input/salvage/salvage.h"
#include "packer/pack/comparison.h"
#include "packer/song/base/path.h"
#include "packer/song/source/file_kinds.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#define NAMES_SHOWN 3u
#define OLD_ENDING ".old"

static bool are_one_chart(const bpk_chart_summary *a, const bpk_chart_summary *b) {
    /* That two charts both lack a title says little. */
    bool shares_title = strcmp(a->title, b->title) == 0 && (*a->title || strcmp(a->name, b->name) == 0);
    return shares_title || memcmp(a->sha256, b->sha256, sizeof a->sha256) == 0;
}

static bool was_added(const song_source *source, const char *name) {
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (source_at(source, i)->is_added && strcmp(source_at(source, i)->name, name) == 0) {
            return true;
        }
    }
    return false;
}

bool bpki_is_same_song(const bpk_summary *old, const bpk_summary *new, const song_source *source) {
    for (uint32_t i = 0; i < new->chart_count; i++) {
        const bpk_chart_summary *chart = bpk_summary_chart(new, i);
        for (uint32_t j = 0; j < old->chart_count; j++) {
            if (are_one_chart(chart, bpk_summary_chart(old, j)) && !was_added(source, chart->name)) {
                return true;
            }
        }
    }
    return false;
}

/* For a pack that has lost its summary, and with that its titles. */
static bpk_result shares_a_chart(pack_comparison *comparison, bool *shares, bpk_error *error) {
    const bpk_pack *old = comparison->old.pack;
    bpk_result result = BPK_OK;
    for (bpk_file_id id = 0; id < bpk_pack_summary(old)->file_count && result == BPK_OK && !*shares; id++) {
        if (bpk_file_get_info(old, id)->kind == BPK_FILE_CHART) {
            result = bpki_source_has_bytes(comparison, id, shares, error);
        }
    }
    return result;
}

static void append(keep_reason *reason, const char *lead, const char *name) {
    size_t length = strlen(reason->text);
    (void)snprintf(reason->text + length, sizeof reason->text - length, "%s%.160s", lead, name);
}

static bpk_result name_lost_files(pack_comparison *comparison, keep_reason *reason, bpk_error *error) {
    const bpk_pack *old = comparison->old.pack;
    uint32_t lost_count = 0;
    bpk_result result = BPK_OK;
    for (bpk_file_id id = 0; id < bpk_pack_summary(old)->file_count && result == BPK_OK; id++) {
        /* Such a file may be one that `add --force` put in place of the source's. */
        bool may_be_replacement = has_unmarked_additions(old) && bpki_namesake_of(comparison, id);
        bool is_there = bpki_source_has_name(comparison, id) && !may_be_replacement;
        if (!is_there) {
            result = bpki_source_has_bytes(comparison, id, &is_there, error);
        }
        if (!is_there && ++lost_count <= NAMES_SHOWN) {
            append(reason, lost_count == 1 ? "only it holds " : ", ", bpk_file_get_info(old, id)->name);
        }
    }
    if (lost_count > NAMES_SHOWN) {
        char rest[48];
        (void)snprintf(rest, sizeof rest, "%" PRIu32 " more", lost_count - NAMES_SHOWN);
        append(reason, " and ", rest);
    }
    return result;
}

static bpk_result judge_open_pack(pack_comparison *comparison, const bpk_summary *new, keep_reason *reason,
                                  bpk_error *error) {
    const bpk_summary *old = bpk_pack_summary(comparison->old.pack);
    bool is_same_song = bpki_is_same_song(old, new, comparison->source);
    bpk_result result = old->chart_count == 0 ? shares_a_chart(comparison, &is_same_song, error) : BPK_OK;
    if (result != BPK_OK || is_same_song) {
        return result == BPK_OK ? name_lost_files(comparison, reason, error) : result;
    }
    const char *title = old->chart_count > 0 ? bpk_summary_chart(old, 0)->title : "";
    append(reason, old->file_count > 0 ? "it holds another song" : "it holds a game's chunks", "");
    append(reason, *title ? ", " : "", title);
    return BPK_OK;
}

bpk_result bpki_judge_old_pack(const char *path, const song_source *source, const bpk_summary *new,
                               const song_reporter *reporter, keep_reason *reason, bpk_error *error) {
    *reason = (keep_reason){0};
    os_status at_path, of_source;
    (void)bpki_os_status(source->label, &of_source);
    /* A pack that is packed again in place loses only what the options leave out. */
    if (bpki_os_status(path, &at_path) == ENOENT || is_same_file(&at_path, &of_source)) {
        return BPK_OK;
    }
    bpk_pack *old;
    bpk_error fault;
    if (bpki_pack_salvage(path, &old, &(bpk_error){0}, &fault) != BPK_OK) {
        append(reason, "there is no telling what it holds: ", fault.message);
        return BPK_OK;
    }
    pack_comparison comparison;
    bpk_result result = bpki_comparison_open(&comparison, source, old, path, reporter, error);
    if (result == BPK_OK) {
        result = judge_open_pack(&comparison, new, reason, error);
    }
    bpki_comparison_close(&comparison);
    bpk_pack_close(old);
    return result;
}

/* Gives the name that was free, in malloc's memory. */
static os_error set_aside(const char *path, char **aside) {
    os_error failure = EEXIST;
    for (uint32_t number = 1; failure == EEXIST; number++) {
        free(*aside);
        *aside =
            number == 1 ? bpki_format("%s" OLD_ENDING, path) : bpki_format("%s" OLD_ENDING "%" PRIu32, path, number);
        failure = *aside ? bpki_os_set_aside(path, *aside) : ENOMEM;
    }
    return failure;
}

bpk_result bpki_replace_keeping_old(output_file *file, const keep_reason *reason, song_reporter *reporter,
                                    bpk_error *error) {
    /* It is what a link leads to that is replaced. */
    os_status status;
    char *target = NULL, *aside = NULL;
    os_error failure = bpki_os_link_status(file->label, &status);
    if (status.kind == OS_LINK) {
        failure = bpki_os_real_path(file->label, &target);
    }
    const char *path = target ? target : file->label;
    failure = failure ? failure : set_aside(path, &aside);
    bpk_result result = BPK_OK;
    if (failure) {
        result = FAIL_IN(error, file->label, BPK_ERROR_IO, "the old pack cannot be set aside (%s), and %s",
                         bpki_os_message(failure), reason->text);
    }
    result = bpki_output_close(file, result, true, error);
    if (result == BPK_OK) {
        bpki_report(reporter, BPK_FINDING_KEPT, "", 0, "the old pack is kept as %s, since %s", aside, reason->text);
    } else if (!failure) {
        bpki_os_take_back(path, aside);
    }
    free(aside);
    free(target);
    return result;
}

bool bpki_is_old_pack_name(const char *path) {
    const char *number = after_word(bpki_extension(path), OLD_ENDING);
    if (!number || number[strspn(number, "0123456789")] != '\0') {
        return false;
    }
    char *pack = bpki_copy_start(path, stem_length_of(path));
    bool is_of_a_pack = pack && bpki_is_pack_name(pack);
    free(pack);
    return is_of_a_pack;
}
