#include "packer/review/checklist/checklist.h"

#include "packer/review/checklist/rules.h"

/* Every #RANDOM draws 1, then 2, and so on up to this. Mixes are not tried, since there may be no end to them. */
#define MAX_DRAW_TRIED 16u

/* The charts of a song tend to share a slip, so fewer of them tell as much. */
#define CHARTS_SHOWN 3u
#define OTHERS_SHOWN 10u

/* A rule has one of the two functions. */
typedef struct checklist_rule {
    bpk_rule shown;
    void (*check_chart)(const drawn_chart *chart, advice_list *list);
    void (*check_song)(const song_plan *plan, advice_list *list);
    bool needs_every_chart; /* one chart without its fellows would set it off */
} checklist_rule;

/* docs/authors.md lists the same, and a test holds it to this table. */
static const checklist_rule rules[] = {
    {{"no-title", "a chart without a title", "give it one, since song lists show nothing else"},
     .check_chart = bpki_check_title},
    {{"no-artist", "a chart without an artist", "name who made the music"}, .check_chart = bpki_check_artist},
    {{"no-total", "a BMS chart without #TOTAL", "set it, since players' defaults differ"},
     .check_chart = bpki_check_total},
    {{"no-rank", "a BMS chart without #RANK or #DEFEXRANK", "set #RANK from 0 (very hard) to 3 (easy)"},
     .check_chart = bpki_check_rank},
    {{"no-level", "a chart without a level", "set it, since song lists sort by it"}, .check_chart = bpki_check_level},
    {{"no-difficulty", "a BMS chart without #DIFFICULTY, or a word such as HYPER in its title to tell it by",
      "set it from 1 (beginner) to 5 (insane)"},
     .check_chart = bpki_check_difficulty},
    {{"odd-total", "a total under half the default for its note count, or over three times it",
      "check that the gauge is meant to be so"},
     .check_chart = bpki_check_total_size},
    {{"silent-note", "a playable note whose sound is not defined, unless the chart has no keysounds at all",
      "define the sound, or use one that is"},
     .check_chart = bpki_check_silent_notes},
    {{"unused-definition", "#WAV and #BMP lines that no chart of the song uses, if they are over one in twenty",
      "remove such lines, and the files that only they name"},
     .check_song = bpki_check_definitions,
     .needs_every_chart = true},
    {{"long-sound", "a sound of over 60 seconds in a BMS chart",
      "cut it into parts, since older players mishandle such a long one"},
     .check_song = bpki_check_sound_lengths},
    {{"note-at-start", "a note in the first half second",
      "start with an empty measure, so that the player sees it coming"},
     .check_chart = bpki_check_first_note},
    {{"overlapping-notes", "a note on another of its lane, under 10 ms after it, or inside a long note",
      "move one to another lane or to the background"},
     .check_chart = bpki_check_overlaps},
    {{"duplicate-chart", "a chart with the same headers, sounds and notes as another", "remove one of them"},
     .check_song = bpki_check_duplicates},
    {{"headers-differ", "a title, artist or genre unlike that of the other charts, apart from a label or a credit",
      "write it alike in all, so that song lists keep the charts together"},
     .check_song = bpki_check_agreement},
    {{"unportable-name", "a file name that Windows or Shift-JIS cannot hold", "rename it, best in plain ASCII"},
     .check_song = bpki_check_file_names},
    {{"stray-file", "a backup, or a file that a system or an editor has left", "leave it out of the release"},
     .check_song = bpki_check_strays},
    {{"project-file", "a project file or a document that no chart names, such as .flp, .psd or .docx",
      "leave it out, unless you mean to publish it"},
     .check_song = bpki_check_project_files},
};

const bpk_rule *bpk_review_rule(uint32_t index) {
    return index < COUNT_OF(rules) ? &rules[index].shown : NULL;
}

/* Once a rule has spoken of a chart, other draws could only make it repeat itself. */
static void check_drawn(const drawn_chart *chart, advice_list *lists, bool *has_spoken) {
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (rules[i].check_chart && !has_spoken[i]) {
            uint64_t count_before = lists[i].item_count;
            rules[i].check_chart(chart, &lists[i]);
            has_spoken[i] = lists[i].item_count > count_before;
        }
    }
}

static bpk_result check_chart(const song_plan *plan, const compiled_chart *compiled, advice_list *lists,
                              bpk_error *error) {
    bool has_spoken[COUNT_OF(rules)] = {0};
    for (uint32_t draw = 1; draw == 1 || (draw <= compiled->outline.widest_draw && draw <= MAX_DRAW_TRIED); draw++) {
        drawn_chart chart;
        bpk_result result = bpki_draw_chart(&chart, compiled, plan->file_count, draw);
        if (result == BPK_OK) {
            check_drawn(&chart, lists, has_spoken);
        }
        bpki_drawn_chart_free(&chart);
        /* Draws that cannot be built have had their warning. */
        if (result == BPK_ERROR_MEMORY) {
            return FAIL_MEMORY(error);
        }
    }
    return check_for_cancel(plan->reporter, error);
}

static bpk_result run_rules(const song_plan *plan, checklist_scope scope, advice_list *lists, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < plan->summary.song.chart_count && result == BPK_OK; i++) {
        result = check_chart(plan, plan->files[i].chart, lists, error);
    }
    for (size_t i = 0; i < COUNT_OF(rules) && result == BPK_OK; i++) {
        if (rules[i].check_song && (scope == CHECK_WHOLE_SONG || !rules[i].needs_every_chart)) {
            rules[i].check_song(plan, &lists[i]);
        }
        result = lists[i].failed ? FAIL_MEMORY(error) : BPK_OK;
    }
    return result;
}

bpk_result bpki_run_checklist(const song_plan *plan, checklist_scope scope, bpk_error *error) {
    advice_list lists[COUNT_OF(rules)];
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        lists[i] =
            (advice_list){.rule = &rules[i].shown, .most_items = rules[i].check_chart ? CHARTS_SHOWN : OTHERS_SHOWN};
    }
    bpk_result result = run_rules(plan, scope, lists, error);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (result == BPK_OK) {
            result = bpki_deliver_advice(&lists[i], plan->reporter, error);
        }
        bpki_advice_free(&lists[i]);
    }
    return result;
}
