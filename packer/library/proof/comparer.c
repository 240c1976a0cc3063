#include "packer/library/proof/comparer.h"

#include "packer/library/log.h"
#include "packer/song/base/blame.h"

#define NOT_HELD "no pack holds it"

void bpki_note_not_held(comparer *run, const char *source, const char *name, const char *reason) {
    bpk_finding finding = left_out_finding(source, name, reason);
    bpki_log_finding(run->log, &finding);
}

bool bpki_note_result(comparer *run, bpk_result result, const char *source, const char *name, const bpk_error *fault) {
    if (is_fatal(result)) {
        (void)FAIL_IN(&run->stop, source, result, "%s", fault->message);
    } else if (result != BPK_OK) {
        bpk_finding finding = left_out_finding(source, name, fault->message);
        finding.hint = fault->hint;
        bpki_log_finding(run->log, &finding);
    }
    return result == BPK_OK;
}

void bpki_compare_digest(comparer *run, const char *source, const char *name, const file_digest *digest) {
    if (bpki_has_digest(run->held, digest)) {
        run->held_count++;
    } else {
        bpki_note_not_held(run, source, name, NOT_HELD);
    }
}

/* ---- A song, or a folder of add-ons. */

typedef enum file_state { FILE_IS_UNREAD, FILE_IS_ALONE, FILE_IS_HELD, FILE_IS_NOT_HELD } file_state;

typedef struct song_comparison {
    song_files *files;
    file_state *states;
    bool *is_named;
    sought_file *sought;
} song_comparison;

/* The files that are named go together with `chart`, or with all the others if that is BPK_NO_FILE. */
static bool seek_together(const comparer *run, const song_comparison *song, uint32_t chart) {
    const song_source *source = song->files->source;
    size_t count = 0;
    for (uint32_t i = 0; i < source_count(source); i++) {
        if (song->states[i] != FILE_IS_UNREAD && (chart == BPK_NO_FILE || i == chart || song->is_named[i])) {
            song->sought[count++] =
                (sought_file){song->files->facts.items[i].digest, source_at(source, i)->name, song->is_named[i], false};
        }
    }
    bool has_memory = bpki_seek_song(run->held, song->sought, count);
    for (size_t i = 0; i < count; i++) {
        file_state *state = &song->states[bpki_source_search(source, song->sought[i].name)];
        *state = song->sought[i].is_held && *state != FILE_IS_NOT_HELD ? FILE_IS_HELD : FILE_IS_NOT_HELD;
    }
    return has_memory;
}

/* Add-ons that lie together may be for many songs, so each goes by itself. Returns false for lack of memory. */
static bool seek_files(const comparer *run, const song_comparison *song) {
    uint32_t count = source_count(song->files->source);
    bool is_one_song = false, has_memory = true;
    chart_reach reach;
    for (uint32_t i = 0; i < count && has_memory; i++) {
        if (is_chart_at(song->files, i)) {
            has_memory = bpki_reach_of(song->files, i, &reach, song->is_named, NULL) != BPK_ERROR_MEMORY;
            is_one_song |= finds_most(reach);
        }
    }
    for (uint32_t i = 0; i < count && has_memory && !is_one_song; i++) {
        if (is_chart_at(song->files, i)) {
            memset(song->is_named, 0, count * sizeof *song->is_named);
            has_memory = bpki_reach_of(song->files, i, &reach, song->is_named, NULL) != BPK_ERROR_MEMORY &&
                         seek_together(run, song, i);
        }
    }
    return has_memory && (!is_one_song || seek_together(run, song, BPK_NO_FILE));
}

static void tell_states(comparer *run, const song_comparison *song) {
    const song_source *source = song->files->source;
    for (uint32_t i = 0; i < source_count(source); i++) {
        const file_digest *digest = &song->files->facts.items[i].digest;
        const char *name = source_at(source, i)->name;
        run->held_count += song->states[i] == FILE_IS_HELD;
        if (song->states[i] == FILE_IS_ALONE) {
            bpki_compare_digest(run, source->label, name, digest);
        } else if (song->states[i] == FILE_IS_NOT_HELD) {
            bpki_note_not_held(run, source->label, name,
                               bpki_has_digest(run->held, digest)
                                   ? "a pack has its bytes, but under another name or apart from its song"
                                   : NOT_HELD);
        }
    }
}

void bpki_compare_song(comparer *run, song_files *files) {
    const song_source *source = files->source;
    uint32_t count = source_count(source);
    song_comparison song = {files, bpki_allocate_zeroed(NULL, count, sizeof *song.states, NULL),
                            bpki_allocate_zeroed(NULL, count, sizeof *song.is_named, NULL),
                            bpki_allocate(NULL, count, sizeof *song.sought, NULL)};
    bool has_memory = song.states && song.is_named && song.sought;
    for (uint32_t i = 0; i < count && has_memory && goes_on(run); i++) {
        bpk_error fault;
        bpk_result result = bpki_digest_of(files, i, &(file_digest){0}, &fault);
        song.states[i] = bpki_note_result(run, result, source->label, source_at(source, i)->name, &fault)
                             ? FILE_IS_ALONE
                             : FILE_IS_UNREAD;
    }
    if (goes_on(run) && !(has_memory && seek_files(run, &song))) {
        (void)FAIL_MEMORY(&run->stop);
    }
    if (has_memory && goes_on(run)) {
        tell_states(run, &song);
    }
    free(song.states);
    free(song.is_named);
    free(song.sought);
}
