/* The rules about one chart's headers. bmson has no difficulty, and its own defaults for the total and the rank. */
#include "packer/review/checklist/rules.h"

#include "packer/song/base/text.h"
#include "packer/song/charts/statistics.h"

#define LEAST_TOTAL_SHARE 0.5
#define MOST_TOTAL_SHARE 3.0

static const written_header *find_live(const drawn_chart *chart, uint32_t field) {
    const written_header *found = NULL;
    for (size_t i = 0; i < ITEM_COUNT(chart->outline->headers, written_header); i++) {
        const written_header *header = &ITEMS(chart->outline->headers, written_header)[i];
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
