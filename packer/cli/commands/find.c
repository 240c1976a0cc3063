#include <bmspack/library.h>

#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct search_results {
    const command_line *line;
    json_writer json;
    uint64_t count, held_count; /* of charts, entries or groups; and of the entries that the library has */
    char *last_pack;
} search_results;

/* The array opens late, so that a search which cannot even start prints no JSON. */
static void open_array(search_results *results) {
    if (results->json.depth == 0) {
        json_open(&results->json, NULL, '[');
    }
}

static void show_chart(void *user, const char *pack, const bpk_chart_summary *chart) {
    search_results *results = user;
    results->count++;
    wipe_status_line();
    if (results->line->json) {
        open_array(results);
        json_open(&results->json, NULL, '{');
        json_put_text(&results->json, "pack", pack);
        describe_chart(&results->json, chart);
        describe_statistics(&results->json, chart);
        json_close(&results->json, '}');
        return;
    }
    if (!results->last_pack || strcmp(results->last_pack, pack) != 0) {
        print_escaped(stdout, pack);
        printf("\n");
        free(results->last_pack);
        results->last_pack = bpki_copy_text(pack);
    }
    print_chart_summary(chart);
}

static void print_entry(const bpk_table_entry *entry, bool with_addresses) {
    printf("%-8s", entry->pack ? "have" : "missing");
    if (*entry->level) {
        print_labelled("[", entry->level);
        printf("] ");
    }
    const char *hash = *entry->md5 ? entry->md5 : entry->sha256;
    print_escaped(stdout, *entry->title ? entry->title : hash);
    print_labelled(" / ", entry->artist);
    if (entry->pack) {
        print_labelled(": ", entry->pack);
        print_labelled(", ", entry->chart);
    }
    if (with_addresses) {
        print_labelled("\n        song:  ", entry->url);
        print_labelled("\n        chart: ", entry->url_diff);
        printf("%s", *entry->url || *entry->url_diff ? "" : "\n        the table gives no address");
    }
    printf("\n");
}

static void show_entry(void *user, const bpk_table_entry *entry) {
    search_results *results = user;
    results->count++;
    results->held_count += entry->pack != NULL;
    if (results->line->missing && entry->pack) {
        return;
    }
    wipe_status_line();
    if (!results->line->json) {
        print_entry(entry, results->line->missing);
        return;
    }
    open_array(results);
    json_open(&results->json, NULL, '{');
    json_put_members(&results->json, entry->json);
    json_put_text(&results->json, "pack", entry->pack);
    json_put_text(&results->json, "chart", entry->chart);
    json_close(&results->json, '}');
}

static void print_duplicate(const bpk_duplicate *duplicate) {
    if (duplicate->rank == 0) {
        printf("%" PRIu32 " packs share charts:\n", duplicate->group_size);
    }
    print_labelled("  ", duplicate->pack);
    printf(": %" PRIu32 " chart%s, %" PRIu32 " file%s", duplicate->chart_count, plural(duplicate->chart_count),
           duplicate->file_count, plural(duplicate->file_count));
    if (duplicate->missing_files > 0) {
        printf(", %" PRIu32 " missing", duplicate->missing_files);
    }
    if (duplicate->rank == 0) {
        printf("; the most complete");
    } else if (duplicate->own_charts > 0) {
        printf("; has %" PRIu32 " chart%s that the first lacks", duplicate->own_charts, plural(duplicate->own_charts));
    }
    printf("\n");
}

static void describe_duplicate(json_writer *json, const bpk_duplicate *duplicate) {
    if (duplicate->rank == 0) {
        json_open(json, NULL, '{');
        json_put_text(json, "most_complete", duplicate->pack);
        json_open(json, "packs", '[');
    }
    json_open(json, NULL, '{');
    json_put_text(json, "pack", duplicate->pack);
    json_put_integer(json, "chart_count", duplicate->chart_count);
    json_put_integer(json, "file_count", duplicate->file_count);
    json_put_integer(json, "missing_files", duplicate->missing_files);
    json_put_integer(json, "own_charts", duplicate->own_charts);
    json_close(json, '}');
    if (duplicate->rank + 1 == duplicate->group_size) {
        json_close(json, ']');
        json_close(json, '}');
    }
}

static void show_duplicate(void *user, const bpk_duplicate *duplicate) {
    search_results *results = user;
    results->count += duplicate->rank == 0;
    wipe_status_line();
    if (results->line->json) {
        open_array(results);
        describe_duplicate(&results->json, duplicate);
    } else {
        print_duplicate(duplicate);
    }
}

static bpk_result search(const command_line *line, bpk_error *error) {
    const char *library = line->operands[0];
    bpk_query query = {.struct_size = sizeof query,
                       .terms = line->operands + 1,
                       .term_count = line->operand_count - 1,
                       .level = line->level,
                       .mode = line->mode};
    if (line->table) {
        return bpk_library_match_table(library, line->table, &query, &line->packer, show_entry, error);
    }
    if (line->duplicates) {
        return bpk_library_find_duplicates(library, &query, &line->packer, show_duplicate, error);
    }
    return bpk_library_find(library, &query, &line->packer, show_chart, error);
}

static void print_total(const command_line *line, const search_results *results) {
    uint64_t count = results->count;
    if (line->table) {
        printf("The library has %" PRIu64 " of %" PRIu64 " entr%s, and lacks %" PRIu64 ".\n", results->held_count,
               count, count == 1 ? "y" : "ies", count - results->held_count);
    } else if (line->duplicates) {
        printf("%" PRIu64 " group%s of packs with the same charts.\n", count, plural(count));
    } else {
        printf("%" PRIu64 " chart%s found.\n", count, plural(count));
    }
}

static int run_find(command_line *line) {
    if (line->missing && !line->table) {
        return usage_error(line, "--missing needs --table FILE");
    }
    if (line->mode && line->table) {
        return usage_error(line, "a table's entries have no mode, so --mode does not go with --table");
    }
    if (line->duplicates && line->table) {
        return usage_error(line, "give --table or --duplicates, not both");
    }
    watch_work(line, "packs");
    search_results results = {.line = line};
    line->packer.user = &results;
    bpk_error error;
    bpk_result result = search(line, &error);
    stop_watching();
    free(results.last_pack);
    if (line->json && (result == BPK_OK || results.json.depth > 0)) {
        open_array(&results);
        json_close(&results.json, ']');
    } else if (result == BPK_OK && !line->quiet) {
        print_total(line, &results);
    }
    return conclude(result, &error);
}

const command find_command = {
    .name = "find",
    .operands = "LIBRARY [TEXT|HASH]...",
    .summary = "Search a library's charts",
    .details =
        "A chart is listed if its title, artist or genre has every TEXT, in any case and character width, or if a "
        "HASH\n"
        "is its MD5 or SHA-256. Both also narrow --table and --duplicates. A pack that cannot be read is passed over.",
    .options = " mode level table missing duplicates strict json quiet ",
    .own_help = {{"strict", "fail if a pack cannot be read"}},
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .takes_names = true,
    .run = run_find,
};
