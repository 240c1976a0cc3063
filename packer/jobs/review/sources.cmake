target_sources(bmspack_packer PRIVATE
  jobs/review/chart_file.c jobs/review/chart_names.c jobs/review/check.c jobs/review/check_library.c
  jobs/review/diff.c jobs/review/listen.c jobs/review/load_chart.c jobs/review/match.c jobs/review/open.c
  jobs/review/played.c jobs/review/review.c jobs/review/summary.c
  jobs/review/checklist/advice.c jobs/review/checklist/agreement_rule.c jobs/review/checklist/checklist.c
  jobs/review/checklist/drawn_chart.c jobs/review/checklist/duplicate_rule.c jobs/review/checklist/file_rules.c
  jobs/review/checklist/header_rules.c jobs/review/checklist/note_rules.c jobs/review/checklist/slot_rules.c)
