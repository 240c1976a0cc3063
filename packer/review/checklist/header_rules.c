/* The rules about headers. */
#include "packer/review/checklist/rules.h"

#include "packer/song/base/path.h"
#include "packer/song/base/text.h"
#include "packer/song/charts/statistics.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* ---- One chart's. bmson has no difficulty, and its own defaults for the total and the rank. */

static bool is_letter(char character) {
    return ascii_lower(character) >= 'a' && ascii_lower(character) <= 'z';
}

#define LEAST_TOTAL_SHARE 0.5
#define MOST_TOTAL_SHARE 3.0

static const written_header *find_live(const drawn_chart *chart, uint32_t field) {
    const written_header *found = NULL;
    for (size_t i = 0; i < chart->outline->headers.count; i++) {
        const written_header *header = &chart->outline->headers.items[i];
        if (header->field == field && chart->live[header->branch]) {
            found = header;
        }
    }
    return found;
}

/* A Japanese keyboard types the wide space. */
static bool is_blank_text(const char *text) {
    static const char wide_space[] = "\u3000";
    while (*text == ' ' || strncmp(text, wide_space, strlen(wide_space)) == 0) {
        text += *text == ' ' ? 1 : strlen(wide_space);
    }
    return !*text;
}

static void advise_of_lack(const drawn_chart *chart, const char *header, const char *bmson_key, advice_list *list) {
    bpki_advise(list, chart->name, 0, 1, "there is no %s%s", chart->is_bmson ? bmson_key : header, chart->when);
}

void bpki_check_title(const drawn_chart *chart, advice_list *list) {
    if (is_blank_text(chart->built->info.title)) {
        advise_of_lack(chart, "#TITLE", "info.title", list);
    }
}

void bpki_check_artist(const drawn_chart *chart, advice_list *list) {
    if (is_blank_text(chart->built->info.artist)) {
        advise_of_lack(chart, "#ARTIST", "info.artist", list);
    }
}

void bpki_check_level(const drawn_chart *chart, advice_list *list) {
    if (is_blank_text(chart->built->info.level)) {
        advise_of_lack(chart, "#PLAYLEVEL", "info.level", list);
    }
}

void bpki_check_total(const drawn_chart *chart, advice_list *list) {
    if (!chart->is_bmson && !find_live(chart, FIELD_TOTAL)) {
        advise_of_lack(chart, "#TOTAL", "", list);
    }
}

void bpki_check_rank(const drawn_chart *chart, advice_list *list) {
    if (!chart->is_bmson && !find_live(chart, FIELD_RANK) && !find_live(chart, FIELD_JUDGE_PERCENT)) {
        advise_of_lack(chart, "#RANK", "", list);
    }
}

/* Players take the difficulty from such a word where the header is missing. */
static bool names_a_difficulty(const char *text) {
    static const char *const words[] = {"beginner", "normal", "hyper", "another", "insane", "leggendaria"};
    for (const char *at = text; *at; at++) {
        for (size_t i = 0; i < COUNT_OF(words) && (at == text || !is_letter(at[-1])); i++) {
            const char *rest = after_word(at, words[i]);
            if (rest && !is_letter(*rest)) {
                return true;
            }
        }
    }
    return false;
}

void bpki_check_difficulty(const drawn_chart *chart, advice_list *list) {
    const bpk_chart_info *info = &chart->built->info;
    if (chart->is_bmson || info->difficulty != 0 || names_a_difficulty(info->title) ||
        names_a_difficulty(info->subtitle)) {
        return;
    }
    const written_header *unset = find_live(chart, FIELD_DIFFICULTY);
    if (unset) {
        bpki_advise(list, chart->name, unset->line, 1, "#DIFFICULTY is 0, which means none%s", chart->when);
    } else {
        advise_of_lack(chart, "#DIFFICULTY", "", list);
    }
}

void bpki_check_total_size(const drawn_chart *chart, advice_list *list) {
    const bpk_chart_info *info = &chart->built->info;
    double usual = bpki_default_total(info->mode, info->total_notes);
    bool is_odd = info->total < LEAST_TOTAL_SHARE * usual || info->total > MOST_TOTAL_SHARE * usual;
    if (!is_odd || info->total_notes == 0) {
        return;
    }
    const written_header *header = find_live(chart, FIELD_TOTAL);
    bpki_advise(list, chart->name, header ? header->line : 0, 1,
                "the total is %.0f, and the default for %u note%s is %.0f%s", info->total, (unsigned)info->total_notes,
                plural(info->total_notes), usual, chart->when);
}

/* ---- Whether the charts of a song name it alike. Authors add a label to each title, and a credit to the artist, so
 * only what comes before those is compared. */

/* In the form of bpki_name_key(). */
static const char *const label_openers[] = {"[",      "(",      "<",      "{",      "\"",     "/",      "~",
                                            " -",     " +",     "\uFF3B", "\uFF08", "\uFF1C", "\uFF0F", "\uFF5E",
                                            "\u3010", "\u300C", "\u300E", "\u3008", "\u300A", "\u3014", "\u201C",
                                            "\uFF0D", "\u2015", "\u2020", "obj",    "note:",  "notes:", "bga"};
static const char *const label_words[] = {"beginner", "easy",   "light",       "normal",  "hyper", "hard", "another",
                                          "insane",   "maniac", "leggendaria", "extra",   "ex",    "sp",   "dp",
                                          "keys",     "key",    "k",           "buttons", "button"};

static size_t blank_size(const char *text) {
    static const char wide_space[] = "\u3000";
    return after_word(text, wide_space) ? strlen(wide_space) : *text == ' ' || *text == '\t';
}

/* "hyper", "7keys", "sp7". A number alone may be part of a title. */
static bool is_label_word(const char *text) {
    while (is_digit(*text)) {
        text++;
    }
    for (size_t i = 0; i < COUNT_OF(label_words); i++) {
        const char *rest = after_word(text, label_words[i]);
        if (rest && !is_letter(*rest)) {
            return true;
        }
    }
    return false;
}

static bool starts_label(const char *at) {
    for (size_t i = 0; i < COUNT_OF(label_openers); i++) {
        const char *rest = after_word(at, label_openers[i]);
        bool is_inside_a_word = rest && is_letter(*at) && (is_letter(at[-1]) || is_letter(*rest));
        if (rest && !is_inside_a_word) {
            return true;
        }
    }
    bool is_between_dashes = *at == '-' && at[1] && at[strlen(at) - 1] == '-';
    return is_between_dashes || (blank_size(at) && is_label_word(at + blank_size(at)));
}

/* The text up to its first label, in one case and without blanks. Returns malloc's memory, or NULL. */
static char *without_labels(const char *text) {
    char *key = bpki_name_key(text);
    byte_buffer core = {.failed = !key};
    for (const char *at = key; at && *at && !(core.size > 0 && starts_label(at));) {
        if (blank_size(at)) {
            at += blank_size(at);
        } else {
            put_u8(&core, (uint8_t)*at++);
        }
    }
    free(key);
    return bpki_finish_text(&core);
}

typedef struct compared_header {
    const char *word;
    uint32_t field;
} compared_header;

static const char *value_of(const bpk_chart_summary *chart, uint32_t field) {
    if (field == FIELD_TITLE) {
        return chart->title;
    }
    return field == FIELD_ARTIST ? chart->artist : chart->genre;
}

#define NO_VALUE NOT_IN_TABLE

typedef struct spelling {
    uint32_t first_chart; /* that spells it as this one does, or NO_VALUE */
    uint32_t followers;   /* of a first chart, with itself */
} spelling;

/* Returns the first chart with the commonest value. */
static uint32_t group_charts(const song_plan *plan, uint32_t field, spelling *spellings, advice_list *list) {
    lookup_table first_with = {0};
    uint32_t commonest = 0;
    for (uint32_t i = 0; i < plan->summary.song.chart_count; i++) {
        char *core = without_labels(value_of(&plan->summary.charts[i], field));
        /* An empty header has a rule of its own, or is no slip. */
        uint32_t first = core && *core ? bpki_table_add(&first_with, core, strlen(core), i) : NO_VALUE;
        list->failed |= !core || first_with.failed;
        spellings[i].first_chart = first;
        if (first != NO_VALUE && ++spellings[first].followers > spellings[commonest].followers) {
            commonest = first;
        }
        free(core);
    }
    bpki_table_free(&first_with);
    return commonest;
}

static void check_header(const song_plan *plan, compared_header header, advice_list *list) {
    const bpk_chart_summary *charts = plan->summary.charts;
    spelling *spellings = calloc((size_t)plan->summary.song.chart_count + 1, sizeof *spellings);
    if (!spellings) {
        list->failed = true;
        return;
    }
    uint32_t commonest = group_charts(plan, header.field, spellings, list);
    for (uint32_t i = 0; i < plan->summary.song.chart_count; i++) {
        if (spellings[i].first_chart == i && i != commonest) {
            bpki_advise(list, charts[i].name, bpki_line_of_header(&plan->files[i].chart->outline, header.field),
                        spellings[i].followers, "the %s is \"%s\", and in %s it is \"%s\"%s", header.word,
                        value_of(&charts[i], header.field), charts[commonest].name,
                        value_of(&charts[commonest], header.field), bpki_and_more(spellings[i].followers).text);
        }
    }
    free(spellings);
}

void bpki_check_agreement(const song_plan *plan, advice_list *list) {
    static const compared_header headers[] = {{"title", FIELD_TITLE}, {"artist", FIELD_ARTIST}, {"genre", FIELD_GENRE}};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        check_header(plan, headers[i], list);
    }
}
