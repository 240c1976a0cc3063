/* A song's sounds are known only by their names, and thousands of songs have a kick.wav or a 001.wav. So a chart needs
 * most of its sounds to be there, and then points from the rest of the evidence. docs/commands.md has the table. */
#include "packer/library/import/match.h"

#include <math.h>
#include <stdio.h>

#define POINTS_TO_FIT 3.0
/* For each name of a family, such as glock_01 and glock_02, and for all of them together. */
#define RARE_NAME 1.5
#define RARE_FAMILY 3.0
#define TITLE_FAMILY 7.0
#define COMMON_NAME 0.1
#define COMMON_FAMILY 0.5
#define MAX_NAME_POINTS 8.0
/* So many sounds, all of a song's, are no coincidence among songs with one artist, tempo and length. */
#define MANY_SOUNDS 100u
#define MAX_FOLDERS_TRIED 16u

/* ---- Headers. */

/* "Song" and "Song Another", but not "Song 2" or "Song II". */
static bool starts_title(const char *start, const char *title) {
    size_t length = strlen(start);
    if (length < 3 || strncmp(start, title, length) != 0) {
        return false;
    }
    const char *rest = title + length + (title[length] == ' ');
    bool is_sequel = rest[strspn(rest, "0123456789")] == '\0' || rest[strspn(rest, "iv")] == '\0';
    return (title[length] == ' ' || (unsigned char)title[length] >= 0x80) && !is_sequel;
}

static title_likeness compare_titles(const chart_traits *a, const chart_traits *b) {
    if (!*a->title || !*b->title) {
        return TITLES_DIFFER;
    }
    if (strcmp(a->title, b->title) == 0) {
        return a->whole_title == b->whole_title ? TITLES_ARE_EQUAL : TITLES_SHARE_CORE;
    }
    return starts_title(a->title, b->title) || starts_title(b->title, a->title) ? TITLES_START_ALIKE : TITLES_DIFFER;
}

static agreement compare_artists(const char *a, const char *b) {
    if (!*a || !*b) {
        return SAYS_NOTHING;
    }
    return strstr(a, b) || strstr(b, a) ? AGREES : DISAGREES;
}

static bool are_near(double a, double b, double share) {
    return fabs(a - b) <= share * fmax(a, b);
}

static agreement compare_lengths(int64_t a, int64_t b) {
    if (are_near((double)a, (double)b, 0.05)) {
        return AGREES;
    }
    return are_near((double)a, (double)b, 0.25) ? SAYS_NOTHING : DISAGREES;
}

static agreement better_of(agreement a, agreement b) {
    return a > b ? a : b;
}

void bpki_compare_headers(header_evidence *evidence, const chart_traits *chart, const chart_traits *of_song) {
    title_likeness title = compare_titles(chart, of_song);
    bool has_tempo = are_near(chart->bpm, of_song->bpm, 0.002) || are_near(chart->main_bpm, of_song->main_bpm, 0.002);
    evidence->title = title > evidence->title ? title : evidence->title;
    evidence->artist = better_of(evidence->artist, compare_artists(chart->artist, of_song->artist));
    evidence->tempo = better_of(evidence->tempo, has_tempo ? AGREES : DISAGREES);
    evidence->length = better_of(evidence->length, compare_lengths(chart->length_us, of_song->length_us));
    evidence->holds_chart |= digests_are_equal(&chart->digest, &of_song->digest);
}

double bpki_header_points(const header_evidence *evidence) {
    static const double by_title[] = {0, 2, 4, 4}, by_artist[] = {-1, 0, 1.5}, by_tempo[] = {-1.5, 0, 1};
    return by_title[evidence->title] + by_artist[evidence->artist + 1] + by_tempo[evidence->tempo + 1] +
           (double)evidence->length;
}

bpk_result bpki_compare_with_song(header_evidence *evidence, const chart_traits *chart, song_files *song,
                                  bool ignores_added, chart_traits *first, bpk_error *error) {
    for (uint32_t i = source_count(song->source); i-- > 0;) {
        chart_traits traits;
        bool is_read;
        bpk_result result = bpki_try_traits(song, i, &traits, &is_read, error);
        if (result != BPK_OK) {
            return result;
        }
        bool is_added = source_at(song->source, i)->is_added;
        if (is_read && !(ignores_added && is_added)) {
            bpki_compare_headers(evidence, chart, &traits);
        }
        if (is_read && first && !is_added) {
            *first = traits;
        }
    }
    return BPK_OK;
}

/* ---- Names. */

/* What sounds are called in any song: instruments, their parts, and what editors and slicers write. */
static const char COMMON_WORDS[] =
    " acid amb ambient arp audio back backing bass beat bell bgm bms bongo brass break breaks chh choir chord chorus"
    " clap click clip close closed conga crash cut cym cymbal default drum drums effect end export fill flute gtr "
    "guitar"
    " hat hats hihat high hit horn impact inst intro key keys keysound kick lead line long loop low main master mel "
    "melo"
    " melody mid mine miss mix music mute new noise note ogg ohh open orch organ out output outro pad part pattern perc"
    " percussion phrase piano pluck pno project render rev reverse ride riff rim riser roll sample saw sax scr scratch"
    " seq sfx shaker short shot silence silent sin sine slice snare snd solo song sound splash square stab str string"
    " strings sub sweep syn synth tamb test tom track untitled violin vocal voice vox wav wave ";

/* How much of a word is left when the common ones that it starts with are taken away. */
static size_t rare_length(const char *word, size_t length) {
    for (size_t part = length < 12 ? length : 12; part >= 3; part--) {
        char wanted[16];
        (void)snprintf(wanted, sizeof wanted, " %.*s ", (int)part, word);
        if (strstr(COMMON_WORDS, wanted)) {
            return rare_length(word + part, length - part);
        }
    }
    return length;
}

static bool is_letter(char character) {
    return (character >= 'a' && character <= 'z') || (unsigned char)character >= 0x80;
}

typedef struct name_family {
    char key[6]; /* the start of its words, without the numbers and ids that tell its members apart */
    bool is_rare;
} name_family;

static name_family family_of(const char *stem) {
    name_family family = {0};
    size_t digit_count = 0;
    for (const char *at = stem; *at;) {
        size_t letters = 0, digits = strspn(at, "0123456789");
        while (is_letter(at[letters])) {
            letters++;
        }
        bool is_serial = digits >= 6 && *at != '0';
        size_t used = strlen(family.key), length = letters + digits;
        if (letters > 2 || is_serial) {
            family.is_rare |= is_serial || rare_length(at, letters) > 2;
            (void)snprintf(family.key + used, sizeof family.key - used, "%.*s", (int)length, at);
        }
        digit_count += digits;
        at += length > 0 ? length : 1;
    }
    /* As in bd01, but not in the ids 0a and zz. */
    for (size_t i = 0; !family.key[i] && digit_count >= 2 && i < 2 && is_letter(stem[i]); i++) {
        family.key[i] = stem[i];
    }
    return family;
}

/* As first_light_01 is in the song First Light. */
static bool is_named_after(const char *stem, const char *title) {
    bool has_letter = false;
    for (; *title; title++) {
        if (*title == ' ') {
            stem += strspn(stem, " _-");
        } else if (*stem++ != *title) {
            return false;
        }
        has_letter |= is_letter(*title);
    }
    return has_letter && *stem && strchr(" _-", *stem);
}

typedef struct family_points {
    double points, limit;
} family_points;

typedef struct name_evidence {
    lookup_table numbers; /* of the families */
    ARRAY(family_points) families;
} name_evidence;

static void weigh_name(name_evidence *evidence, const char *name, const char *title, uint32_t stranger_count) {
    char *stem = bpki_sound_key(name);
    if (!stem) {
        evidence->families.failed = true;
        return;
    }
    bool is_title = is_named_after(stem, title);
    name_family family = is_title ? (name_family){"/", true} : family_of(stem);
    free(stem);
    uint32_t next = (uint32_t)evidence->families.count;
    uint32_t number = *family.key ? bpki_table_add(&evidence->numbers, &family, sizeof family, next) : NOT_IN_TABLE;
    double limit = is_title ? TITLE_FAMILY : family.is_rare ? RARE_FAMILY : COMMON_FAMILY;
    if (number == next) {
        ARRAY_ADD(evidence->families, (family_points){0, limit});
    }
    if (number < evidence->families.count) {
        evidence->families.items[number].points +=
            (family.is_rare ? RARE_NAME : COMMON_NAME) / pow(1.0 + stranger_count, 2);
    }
}

/* Common names say something only together, and only if they are much of the song. */
static double sum_names(const name_evidence *evidence, double share_used) {
    double sum = 0;
    for (size_t i = 0; i < evidence->families.count; i++) {
        const family_points *family = &evidence->families.items[i];
        sum += fmin(family->points, family->limit) * (family->limit == COMMON_FAMILY ? share_used : 1);
    }
    return fmin(sum, MAX_NAME_POINTS);
}

/* ---- A chart and a song. */

/* Counts what the chart finds from the fit's folder, and weighs it unless `evidence` is NULL. */
static void find_sounds(name_index *index, const chart_needs *needs, chart_fit *fit, name_evidence *evidence,
                        const char *title) {
    char *chart = bpki_format("%s%s", fit->folder, needs->name);
    index->failed |= !chart;
    fit->sound_count = fit->found_count = 0;
    for (byte_cursor names = needs->sounds; chart && names.left > 0; fit->sound_count++) {
        const char *name = take_text(&names);
        bool is_found = bpki_find_named_file(index, chart, name) != BPK_NO_FILE;
        fit->found_count += is_found;
        if (is_found && evidence) {
            weigh_name(evidence, name, title, needs->stranger_counts ? needs->stranger_counts[fit->sound_count] : 0);
        }
    }
    free(chart);
}

/* A song may keep its sounds in a subfolder, and an add-on may be written for one, with names like ../kick.wav. */
static void choose_folder(song_files *song, name_index *index, const chart_needs *needs, chart_fit *fit) {
    lookup_table tried = {0};
    for (uint32_t i = 0; i <= source_count(song->source) && tried.count < MAX_FOLDERS_TRIED; i++) {
        const char *path = i == 0 ? "add-ons/" : is_sound_at(song, i - 1) ? source_at(song->source, i - 1)->name : "";
        for (const char *slash = strchr(path, '/'); slash && (size_t)(slash - path) + 2 <= sizeof fit->folder;
             slash = strchr(slash + 1, '/')) {
            chart_fit other = {0};
            memcpy(other.folder, path, (size_t)(slash - path) + 1);
            if (table_add_is_new(&tried, other.folder)) {
                find_sounds(index, needs, &other, NULL, "");
                *fit = other.found_count > fit->found_count ? other : *fit;
            }
        }
    }
    index->failed |= tried.failed;
    bpki_table_free(&tried);
}

bpk_result bpki_list_lacking(song_files *files, uint32_t chart, size_t reading, byte_buffer *sounds, bpk_error *error) {
    named_files named;
    bpk_result result = bpki_named_by(files, chart, &named, error);
    if (result != BPK_OK) {
        return result;
    }
    name_index *index = bpki_index_of(files);
    for (byte_cursor names = buffer_cursor(&named.readings[reading]); index && names.left > 0;) {
        const char *name = take_text(&names);
        if (bpki_names_a_sound(name) &&
            bpki_find_named_file(index, source_at(files->source, chart)->name, name) == BPK_NO_FILE) {
            put_text(sounds, name);
        }
    }
    return !index || index->failed || sounds->failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* An add-on is made from a chart of its song, and so names the sounds that the song never had. Those are not needed. */
static bpk_result has_enough(song_files *song, const chart_needs *needs, const chart_fit *fit, bool *is_enough,
                             bpk_error *error) {
    *is_enough = covers(fit->found_count, fit->sound_count);
    uint32_t own = 0, count = source_count(song->source);
    while (own < count && (!is_chart_at(song, own) || source_at(song->source, own)->is_added)) {
        own++;
    }
    /* That chart may be another song's, which has strayed in, and then few of these sounds are the add-on's. */
    if (*is_enough || 2 * (uint64_t)fit->found_count <= count_sounds(song) || own == count) {
        return BPK_OK;
    }
    byte_buffer lacking = {0};
    lookup_table excused = {0};
    bpk_result result = bpki_list_lacking(song, own, 0, &lacking, error);
    for (byte_cursor names = buffer_cursor(&lacking); names.left > 0 && result == BPK_OK;) {
        table_add_is_new(&excused, take_text(&names));
    }
    uint32_t needed_count = fit->sound_count;
    for (byte_cursor names = needs->sounds; names.left > 0;) {
        const char *name = take_text(&names);
        needed_count -= bpki_table_find(&excused, name, strlen(name)) != NOT_IN_TABLE;
    }
    *is_enough = covers(fit->found_count, needed_count);
    result = excused.failed ? FAIL_MEMORY(error) : result;
    bpki_table_free(&excused);
    bpki_buffer_free(&lacking);
    return result;
}

/* Points alone would let a song's sequel, or any song by its artist, have a chart whose names say nothing. */
static bool has_grounds(const header_evidence *headers, double name_points, double share_used, uint32_t found_count) {
    if (name_points >= POINTS_TO_FIT || headers->holds_chart) {
        return true;
    }
    if (headers->tempo != AGREES) {
        return false;
    }
    bool is_all_of_many = headers->artist == AGREES && found_count >= MANY_SOUNDS && share_used >= 0.9;
    return headers->title >= TITLES_SHARE_CORE ||
           (headers->length == AGREES && (headers->title == TITLES_START_ALIKE || is_all_of_many));
}

bpk_result bpki_weigh_chart(song_files *song, const chart_needs *needs, chart_fit *fit, bpk_error *error) {
    *fit = (chart_fit){0};
    header_evidence headers = NO_HEADER_EVIDENCE;
    chart_traits first = {0};
    bpk_result result = bpki_compare_with_song(&headers, needs->traits, song, false, &first, error);
    if (result != BPK_OK) {
        return result;
    }
    header_evidence own = NO_HEADER_EVIDENCE;
    result = headers.holds_chart ? bpki_compare_with_song(&own, needs->traits, song, true, NULL, error) : BPK_OK;
    name_index *index = result == BPK_OK ? bpki_index_of(song) : NULL;
    if (!index) {
        return result == BPK_OK ? FAIL_MEMORY(error) : result;
    }
    name_evidence names = {0};
    find_sounds(index, needs, fit, &names, first.title);
    if (!covers(fit->found_count, fit->sound_count)) {
        choose_folder(song, index, needs, fit);
    }
    if (*fit->folder) {
        for (size_t i = 0; i < names.families.count; i++) {
            names.families.items[i].points = 0;
        }
        find_sounds(index, needs, fit, &names, first.title);
    }
    const bpk_summary *summary = song->source->pack ? bpk_pack_summary(song->source->pack) : NULL;
    fit->first_chart = first.digest;
    fit->usable_count = summary ? summary->sound_count : count_sounds(song);
    fit->file_count = source_count(song->source);
    fit->holds_chart = headers.holds_chart;
    fit->owns_chart = own.holds_chart;
    bool is_enough;
    result = has_enough(song, needs, fit, &is_enough, error);
    if (result == BPK_OK && is_enough) {
        double share_used = fmin(1, fit->found_count / fmax(1, count_sounds(song))),
               name_points = sum_names(&names, share_used);
        double share_lacking = 1 - (double)fit->found_count / fit->sound_count;
        fit->points = bpki_header_points(&headers) + name_points + share_used - 2.5 * share_lacking;
        fit->fits = fit->points >= POINTS_TO_FIT && has_grounds(&headers, name_points, share_used, fit->found_count);
    }
    bool failed = index->failed || names.numbers.failed || names.families.failed;
    bpki_table_free(&names.numbers);
    ARRAY_FREE(names.families);
    return failed ? FAIL_MEMORY(error) : result;
}
