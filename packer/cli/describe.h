/* A song summary in words and in JSON. */
#ifndef BPKI_DESCRIBE_H
#define BPKI_DESCRIBE_H

#include "packer/cli/command.h"
#include "packer/cli/console.h"
#include "packer/cli/json.h"

short_text format_mode(bpk_mode mode);

static inline bool is_packed(const bpk_summary *song) {
    return song->pack_size > 0;
}

/* "song.ck: 2 charts, 150 sounds, 36 images, 1 other file" */
void print_contents(const char *path, const bpk_summary *song);

/* "16.2 MB -> 7.9 MB (49%)" */
void print_shrinkage(uint64_t source_size, uint64_t pack_size);

/* Prints both, unless `text` is empty. */
void print_labelled(const char *label, const char *text);
void print_chart_summary(const bpk_chart_summary *chart);

/* The keys of an object, which the caller opens and closes. */
void describe_chart(json_writer *json, const bpk_chart_summary *chart);
void describe_statistics(json_writer *json, const bpk_chart_summary *chart);
void describe_song(json_writer *json, const char *path, const bpk_summary *song);

/* The last words of pack, add and remove: the error, or what the pack now holds. Returns the exit status. */
int conclude_packing(const command_line *line, bpk_result result, const bpk_error *error, const char *pack);

/* The same for a run over many songs, whose own failures have been printed. */
int conclude_run(const command_line *line, bpk_result result, const bpk_error *error, uint64_t failed_count,
                 uint64_t warning_count);

#endif
