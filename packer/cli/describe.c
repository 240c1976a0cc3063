#include "packer/cli/describe.h"

#include "packer/cli/watch.h"

#include <inttypes.h>
#include <math.h>

short_text format_mode(bpk_mode mode) {
    short_text name;
    (void)snprintf(name.text, sizeof name.text, "%dK", (int)mode);
    return name;
}

void print_contents(const char *path, const bpk_summary *song) {
    print_escaped(stdout, path);
    printf(": %" PRIu32 " chart%s, %" PRIu32 " sound%s, %" PRIu32 " image%s", song->chart_count,
           plural(song->chart_count), song->sound_count, plural(song->sound_count), song->image_count,
           plural(song->image_count));
    uint64_t known = (uint64_t)song->chart_count + song->sound_count + song->image_count;
    if (song->file_count > known) {
        printf(", %" PRIu64 " other file%s", song->file_count - known, plural(song->file_count - known));
    }
}

void print_shrinkage(uint64_t source_size, uint64_t pack_size) {
    printf("%s -> %s", format_size(source_size).text, format_size(pack_size).text);
    if (source_size > 0) {
        printf(" (%.0f%%)", 100 * (double)pack_size / (double)source_size);
    }
}

static void print_tempo(double bpm, double min_bpm, double max_bpm) {
    printf("%g BPM", bpm);
    if (min_bpm != max_bpm) {
        printf(" (%g-%g)", min_bpm, max_bpm);
    }
}

void print_labelled(const char *label, const char *text) {
    if (*text) {
        printf("%s", label);
        print_escaped(stdout, text);
    }
}

void print_chart_summary(const bpk_chart_summary *chart) {
    print_labelled("  ", chart->name);
    printf(":");
    print_labelled(" ", chart->title);
    print_labelled(" ", chart->subtitle);
    print_labelled(" / ", chart->artist);
    printf("\n    %s", format_mode(chart->mode).text);
    print_labelled(", level ", chart->level);
    printf(", %" PRIu32 " note%s, ", chart->total_notes, plural(chart->total_notes));
    print_tempo(chart->bpm, chart->min_bpm, chart->max_bpm);
    printf(", %s%s", format_duration((double)chart->length_us / 1e6).text,
           chart->draw_count ? ", random branches" : "");
    if (chart->missing_files) {
        printf(", %" PRIu32 " missing file%s", chart->missing_files, plural(chart->missing_files));
    }
    if (chart->has_loudness && isfinite(chart->loudness_lufs)) {
        printf(", %.1f LUFS", chart->loudness_lufs);
    }
    printf("\n");
}

void describe_chart(json_writer *json, const bpk_chart_summary *chart) {
    json_put_text(json, "name", chart->name);
    json_put_text(json, "title", chart->title);
    json_put_text(json, "subtitle", chart->subtitle);
    json_put_text(json, "artist", chart->artist);
    json_put_text(json, "subartist", chart->subartist);
    json_put_text(json, "genre", chart->genre);
    json_put_text(json, "mode", format_mode(chart->mode).text);
    json_put_text(json, "level", chart->level);
    json_put_integer(json, "difficulty", chart->difficulty);
    json_put_number(json, "bpm", chart->bpm);
    json_put_number(json, "min_bpm", chart->min_bpm);
    json_put_number(json, "max_bpm", chart->max_bpm);
    json_put_integer(json, "length_us", chart->length_us);
    json_put_integer(json, "total_notes", chart->total_notes);
    json_put_integer(json, "missing_files", chart->missing_files);
    json_put_integer(json, "draw_count", chart->draw_count);
    json_put_hex(json, "md5", chart->md5, sizeof chart->md5);
    json_put_hex(json, "sha256", chart->sha256, sizeof chart->sha256);
}

/* A number that is not finite comes out as null. */
static void put_if_known(json_writer *json, const char *key, bool is_known, double value) {
    json_put_number(json, key, is_known ? value : NAN);
}

static void put_size_if_known(json_writer *json, const char *key, bool is_known, uint64_t size) {
    if (is_known) {
        json_put_size(json, key, size);
    } else {
        json_put_text(json, key, NULL);
    }
}

void describe_statistics(json_writer *json, const bpk_chart_summary *chart) {
    bool known = chart->has_statistics;
    put_if_known(json, "long_notes", known, chart->long_notes);
    put_if_known(json, "scratch_notes", known, chart->scratch_notes);
    put_if_known(json, "mines", known, chart->mines);
    put_if_known(json, "main_bpm", known, chart->main_bpm);
    put_if_known(json, "peak_density", known, chart->peak_density);
    if (known) {
        json_open(json, "density", '[');
        for (uint32_t second = 0; second < chart->density_count; second++) {
            json_put_integer(json, NULL, chart->density[second]);
        }
        json_close(json, ']');
        json_put_integer(json, "preview_start_us", chart->preview_start_us);
    } else {
        json_put_text(json, "density", NULL);
        json_put_text(json, "preview_start_us", NULL);
    }
    put_if_known(json, "loudness_lufs", chart->has_loudness, chart->loudness_lufs);
}

void describe_song(json_writer *json, const char *path, const bpk_summary *song) {
    json_put_text(json, "path", path);
    bool packed = is_packed(song);
    json_put_text(json, "profile", packed ? profile_name(song->profile) : NULL);
    json_put_text(json, "layout", packed ? layout_name(song->layout) : NULL);
    put_size_if_known(json, "pack_size", packed, song->pack_size);
    json_put_size(json, "source_size", song->source_size);
    put_size_if_known(json, "decoded_size", packed, song->decoded_size);
    json_put_integer(json, "file_count", song->file_count);
    json_put_integer(json, "sound_count", song->sound_count);
    json_put_integer(json, "image_count", song->image_count);
    json_put_text(json, "cover", *song->cover ? song->cover : NULL);
    json_put_text(json, "preview", *song->preview ? song->preview : NULL);
    if (packed) {
        json_put_hex(json, "fingerprint", song->fingerprint, sizeof song->fingerprint);
    } else {
        json_put_text(json, "fingerprint", NULL);
    }
    json_open(json, "charts", '[');
    for (uint32_t i = 0; i < song->chart_count; i++) {
        json_open(json, NULL, '{');
        describe_chart(json, bpk_summary_chart(song, i));
        describe_statistics(json, bpk_summary_chart(song, i));
        json_close(json, '}');
    }
    json_close(json, ']');
}

int conclude_packing(const command_line *line, bpk_result result, const bpk_error *error, const char *pack) {
    uint64_t warning_count = stop_watching();
    if (result != BPK_OK) {
        return print_error(error);
    }
    bpk_summary *song;
    bpk_error failure;
    if (bpk_summary_open_file(pack, NULL, &song, &failure) != BPK_OK) {
        return print_pack_error(pack, &failure);
    }
    if (line->json) {
        json_writer json = {0};
        json_open(&json, NULL, '{');
        describe_song(&json, pack, song);
        json_put_size(&json, "warning_count", warning_count);
        json_close(&json, '}');
    } else if (!line->quiet && (line->packer.flags & BPK_PACKER_DRY_RUN)) {
        print_finding(stdout, pack, 0, "", "nothing stands in the way; this was a dry run, so it is as it was");
    } else if (!line->quiet) {
        print_contents(pack, song);
        printf("; ");
        print_shrinkage(song->source_size, song->pack_size);
        printf("; %" PRIu64 " warning%s\n", warning_count, plural(warning_count));
    }
    bpk_summary_close(song);
    return STATUS_OK;
}

int conclude_run(const command_line *line, bpk_result result, const bpk_error *error, uint64_t failed_count,
                 uint64_t warning_count) {
    if (result != BPK_OK) {
        return print_error(error);
    }
    bool fails_strictly = (line->packer.flags & BPK_PACKER_STRICT) && warning_count > 0;
    if (fails_strictly && failed_count == 0) {
        print_diagnostic(line->operands[0], 0, "error", "there were warnings under --strict");
    }
    return fails_strictly || failed_count > 0 ? STATUS_FAILED : STATUS_OK;
}
