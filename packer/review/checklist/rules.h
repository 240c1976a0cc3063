/* The functions behind the checklist's table. Each reports a lack of memory in the list's `failed`. */
#ifndef BPKI_RULES_H
#define BPKI_RULES_H

#include "packer/review/checklist/advice.h"
#include "packer/review/checklist/drawn_chart.h"
#include "packer/song/base/text.h"
#include "packer/song/open/plan.h"

/* header_rules.c */
void bpki_check_title(const drawn_chart *chart, advice_list *list);
void bpki_check_artist(const drawn_chart *chart, advice_list *list);
void bpki_check_total(const drawn_chart *chart, advice_list *list);
void bpki_check_rank(const drawn_chart *chart, advice_list *list);
void bpki_check_level(const drawn_chart *chart, advice_list *list);
void bpki_check_difficulty(const drawn_chart *chart, advice_list *list);
void bpki_check_total_size(const drawn_chart *chart, advice_list *list);
void bpki_check_agreement(const song_plan *plan, advice_list *list);

/* note_rules.c */
void bpki_check_silent_notes(const drawn_chart *chart, advice_list *list);
void bpki_check_first_note(const drawn_chart *chart, advice_list *list);
void bpki_check_overlaps(const drawn_chart *chart, advice_list *list);
void bpki_check_duplicates(const song_plan *plan, advice_list *list);

/* slot_rules.c */
void bpki_check_definitions(const song_plan *plan, advice_list *list);
void bpki_check_sound_lengths(const song_plan *plan, advice_list *list);

/* file_rules.c */
void bpki_check_file_names(const song_plan *plan, advice_list *list);
void bpki_check_strays(const song_plan *plan, advice_list *list);
void bpki_check_project_files(const song_plan *plan, advice_list *list);

#endif
