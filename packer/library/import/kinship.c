#include "packer/library/import/kinship.h"

#include "packer/library/import/match.h"

bpk_result bpki_size_up(incoming_song *song, song_source *source, song_listener listener, bool is_loose,
                        bpk_error *error) {
    *song = (incoming_song){
        {.source = source, .listener = listener}, is_loose ? SONG_IS_ADD_ON : SONG_IS_WHOLE, BPK_NO_FILE};
    chart_reach best = {0};
    for (uint32_t i = 0; i < source_count(source) && (best.found_count == 0 || best.found_count < best.sound_count);
         i++) {
        chart_reach reach = {0};
        bpk_result result = is_chart_at(&song->files, i) ? bpki_reach_of(&song->files, i, &reach, NULL, error) : BPK_OK;
        if (result != BPK_OK) {
            return result;
        }
        bool is_better = best.sound_count == 0 ? reach.sound_count > 0
                                               : (uint64_t)reach.found_count * best.sound_count >
                                                     (uint64_t)best.found_count * reach.sound_count;
        if (is_chart_at(&song->files, i) && (song->lead == BPK_NO_FILE || is_better)) {
            song->lead = i;
            best = reach;
        }
        /* Songs often name a few sounds that they have never had, and reading the other charts would change nothing. */
        if (best.found_count > 0 && 10 * (uint64_t)best.found_count >= 9 * (uint64_t)best.sound_count) {
            return BPK_OK;
        }
    }
    if (best.sound_count == 0 || is_loose) {
        return BPK_OK;
    }
    /* A chart that was made from a template may name many sounds that it never plays. */
    chart_traits traits = {0};
    bool is_read, looks_closer = best.found_count > 0 && !stands_alone(best);
    bpk_result result = looks_closer ? bpki_try_traits(&song->files, song->lead, &traits, &is_read, error) : BPK_OK;
    song->state = stands_alone(best) || stands_alone(traits.played) ? SONG_LACKS_SOUNDS : SONG_IS_ADD_ON;
    return result;
}

/* Counts the song's sounds whose bytes the pack has under any name, until that is `wanted` or can no longer be. */
static bpk_result shares_sounds(song_files *held, song_files *song, uint32_t wanted, bool *shares, bpk_error *error) {
    uint32_t shared_count = 0, untried_count = count_sounds(song);
    for (uint32_t i = 0;
         i < source_count(song->source) && shared_count < wanted && shared_count + untried_count >= wanted; i++) {
        if (!is_sound_at(song, i)) {
            continue;
        }
        uint32_t twin;
        bpk_result result = bpki_find_bytes_of(held, song, i, &twin, error);
        if (result != BPK_OK) {
            return result;
        }
        untried_count--;
        shared_count += twin != BPK_NO_FILE;
    }
    *shares = shared_count >= wanted;
    return BPK_OK;
}

/* Whether the pack has the names of the lead chart's sounds: of those that it finds itself, or of those that it lacks.
 */
static bpk_result covers_lead(song_files *held, incoming_song *song, bool of_lacking, bool *is_covered,
                              bpk_error *error) {
    chart_reach own;
    bpk_result result = bpki_reach_of(&song->files, song->lead, &own, NULL, error);
    if (result != BPK_OK) {
        return result;
    }
    name_index *index = bpki_index_of(held), *own_index = bpki_index_of(&song->files);
    const char *chart = source_at(song->files.source, song->lead)->name;
    uint32_t sound_count = 0, found_count = 0;
    while (index && own_index && own.names.left > 0) {
        const char *name = take_text(&own.names);
        if (bpki_names_a_sound(name) && (bpki_find_named_file(own_index, chart, name) == BPK_NO_FILE) == of_lacking) {
            sound_count++;
            found_count += bpki_find_named_file(index, chart, name) != BPK_NO_FILE;
        }
    }
    *is_covered = covers(found_count, sound_count);
    return !index || !own_index || index->failed || own_index->failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* The lead goes first, since it settles nearly every case. */
static bpk_result compare_charts(song_files *held, incoming_song *song, bool ignores_added, header_evidence *headers,
                                 bool *holds_lead, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i <= source_count(song->files.source) && headers->title < TITLES_ARE_EQUAL &&
                         !headers->holds_chart && result == BPK_OK;
         i++) {
        chart_traits traits;
        bool is_read;
        result = bpki_try_traits(&song->files, i == 0 ? song->lead : i - 1, &traits, &is_read, error);
        if (is_read) {
            result = bpki_compare_with_song(headers, &traits, held, ignores_added, NULL, error);
        }
        *holds_lead |= i == 0 && headers->holds_chart;
    }
    return result;
}

bpk_result bpki_compare_songs(song_files *held, incoming_song *song, bool is_in_place, song_kinship *kinship,
                              bpk_error *error) {
    *kinship = (song_kinship){0};
    if (song->lead == BPK_NO_FILE) {
        /* Both hold only a game's chunks. */
        kinship->is_same = is_in_place && source_count(held->source) == 0;
        return BPK_OK;
    }
    header_evidence headers = NO_HEADER_EVIDENCE;
    bpk_result result = compare_charts(held, song, is_in_place, &headers, &kinship->holds_lead, error);
    if (result != BPK_OK) {
        return result;
    }
    uint32_t held_count = count_sounds(held), own_count = count_sounds(&song->files);
    bool is_kin = headers.holds_chart || headers.title >= TITLES_SHARE_CORE;
    if (held_count == 0 || own_count == 0) {
        bool is_untitled =
            held_count == own_count && headers.tempo == AGREES && headers.length == AGREES && is_in_place;
        kinship->is_same = held_count == 0 && (is_kin || is_untitled);
        return covers_lead(held, song, true, &kinship->supplies, error);
    }
    /* The same chart, or a new state of it, with the same names for its sounds, whatever has become of those. */
    if (headers.holds_chart || (headers.title == TITLES_ARE_EQUAL && headers.artist != DISAGREES)) {
        result = covers_lead(held, song, false, &kinship->is_same, error);
    }
    if (result == BPK_OK && !kinship->is_same) {
        uint32_t count = (held_count < own_count) == is_kin ? held_count : own_count;
        result = shares_sounds(held, &song->files, count / 2 + 1, &kinship->is_same, error);
    }
    return result == BPK_OK ? covers_lead(held, song, true, &kinship->supplies, error) : result;
}
