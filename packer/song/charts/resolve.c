#include "packer/song/charts/resolve.h"

#include "chunkspec/format.h"
#include "packer/song/base/path.h"
#include "packer/song/media/store.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* The chunk type of a file that is wanted as a sound, and as a visual; 0 until it has been tried. */
typedef struct file_trial {
    uint16_t as_sound, as_visual;
} file_trial;

static void report_case_twins(file_resolver *resolver, const source_file *first, const source_file *twin) {
    if (resolver->source->is_addition && first->packed != BPK_NO_FILE && twin->packed != BPK_NO_FILE) {
        return;
    }
    char *first_upper = bpki_name_upper(first->name), *twin_upper = bpki_name_upper(twin->name);
    if (!first_upper || !twin_upper) {
        resolver->failed = true;
    } else if (strcmp(first_upper, twin_upper) == 0) {
        bpki_report(resolver->reporter, BPK_FINDING_ODD_FILE, twin->name, 0,
                    "differs from %s only in case, so Windows cannot hold both", first->name);
    }
    free(first_upper);
    free(twin_upper);
}

bpk_result bpki_resolver_open(file_resolver *resolver, const song_source *source, song_reporter *reporter,
                              bpk_error *error) {
    *resolver = (file_resolver){.source = source, .reporter = reporter};
    resolver->roles = bpki_allocate_zeroed(NULL, source_count(source), sizeof *resolver->roles, error);
    resolver->trials = bpki_allocate_zeroed(NULL, source_count(source), sizeof *resolver->trials, error);
    bpki_name_index_open(&resolver->names, source);
    resolver->failed = !resolver->roles || !resolver->trials || resolver->names.failed;
    for (uint32_t i = 0; i < source_count(source) && !resolver->failed; i++) {
        bpk_file_id twin = resolver->names.by_key.next[i];
        if (twin != BPK_NO_FILE) {
            report_case_twins(resolver, source_at(source, i), source_at(source, twin));
        }
    }
    return resolver->failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_resolver_close(file_resolver *resolver) {
    bpki_name_index_close(&resolver->names);
    ARRAY_FREE(resolver->candidates);
    bpki_table_free(&resolver->reported);
    free(resolver->roles);
    free(resolver->trials);
    *resolver = (file_resolver){0};
}

static uint16_t try_file(file_resolver *resolver, const source_file *file, bool as_sound) {
    if (file->size == 0 || file->size > MAX_FILE_SIZE) {
        return CHUNK_FILE;
    }
    /* Nothing here can decode a video, so its name has to do. */
    if (!as_sound && bpki_has_extension(file->name, bpki_video_extensions)) {
        return CHUNK_VIDEO;
    }
    /* A file that cannot be read keeps its place: the step that stores it reports that, or carries it over. */
    uint16_t type = as_sound ? CHUNK_SOUND : CHUNK_IMAGE;
    byte_buffer bytes = {0};
    bpk_error fault;
    bpk_result result = bpki_source_read(resolver->source, file, &bytes, &fault);
    if (result == BPK_OK) {
        result = bpki_find_usable_type(resolver->source->settings.hooks, buffer_cursor(&bytes),
                                       as_sound ? EXPECT_SOUND : EXPECT_IMAGE, &type, &fault);
    }
    resolver->failed |= result == BPK_ERROR_MEMORY;
    bpki_buffer_free(&bytes);
    return type;
}

static uint16_t usable_type(file_resolver *resolver, bpk_file_id file, bool as_sound) {
    uint16_t *type = as_sound ? &resolver->trials[file].as_sound : &resolver->trials[file].as_visual;
    if (*type == 0) {
        *type = try_file(resolver, source_at(resolver->source, file), as_sound);
    }
    return *type;
}

bool bpki_may_be_cover(file_resolver *resolver, bpk_file_id file) {
    const source_file *found = source_at(resolver->source, file);
    return resolver->trusts_names ? found->size > 0 && !bpki_has_extension(found->name, bpki_video_extensions)
                                  : usable_type(resolver, file, false) == CHUNK_IMAGE;
}

static bool suits_role(file_resolver *resolver, bpk_file_id file, uint8_t role) {
    if (role == ROLE_SOUND) {
        return usable_type(resolver, file, true) == CHUNK_SOUND;
    }
    return role == ROLE_ANY || usable_type(resolver, file, false) == CHUNK_IMAGE ||
           usable_type(resolver, file, false) == CHUNK_VIDEO;
}

typedef struct file_choice {
    const file_candidate *first, *chosen; /* both NULL if there is none */
    bool has_declared_file;
} file_choice;

/* The first candidate that can be decoded, or else the first of all. Files are read only if there is a choice. */
static file_choice choose_candidate(file_resolver *resolver, uint8_t role) {
    const file_candidate *candidates = resolver->candidates.items;
    size_t count = resolver->candidates.count, eligible_count = 0;
    file_choice choice = {0};
    for (size_t i = 0; i < count; i++) {
        resolver->roles[candidates[i].file] |= ROLE_SPARE;
        choice.has_declared_file |= !candidates[i].other_extension;
        if (!candidates[i].is_only_spare && eligible_count++ == 0) {
            choice.first = choice.chosen = &candidates[i];
        }
    }
    for (size_t i = 0; i < count && eligible_count > 1; i++) {
        resolver->roles[candidates[i].file] |= ROLE_RIVAL;
    }
    for (size_t i = 0; i < count && eligible_count > 1 && !resolver->trusts_names; i++) {
        if (!candidates[i].is_only_spare && suits_role(resolver, candidates[i].file, role)) {
            choice.chosen = &candidates[i];
            break;
        }
    }
    return choice;
}

#define REPORT(resolver, reference, kind, ...)                                                                         \
    bpki_report((resolver)->reporter, kind, (reference)->chart, (reference)->line, __VA_ARGS__)

static bool is_first_report(file_resolver *resolver, const file_reference *reference) {
    return !resolver->reporter->muted && table_add_is_new(&resolver->reported, reference->name);
}

static void report_missing(file_resolver *resolver, const file_reference *reference) {
    if (!is_first_report(resolver, reference)) {
        return;
    }
    if (reference->guessed_encoding && !is_ascii(reference->name)) {
        bpki_report_hinting(resolver->reporter, BPK_HINT_ENCODING, BPK_FINDING_MISSING, reference->chart,
                            reference->line, "%s is missing (perhaps the chart is not in %s)", reference->name,
                            reference->guessed_encoding);
    } else {
        REPORT(resolver, reference, BPK_FINDING_MISSING, "%s is missing", reference->name);
    }
}

static void report_folder(file_resolver *resolver, const file_reference *reference, const file_candidate *chosen) {
    if (reference->name[0] == '/' || reference->name[0] == '\\') {
        REPORT(resolver, reference, BPK_FINDING_REPAIR,
               "%s starts with a separator, which is taken to mean the song's folder", reference->name);
    } else if (chosen->is_not_beside_chart) {
        REPORT(resolver, reference, BPK_FINDING_REPAIR,
               "%s is not beside the chart, so the one in the song's folder is used", reference->name);
    }
}

static void report_choice(file_resolver *resolver, const file_reference *reference, file_choice choice) {
    const file_candidate *chosen = choice.chosen;
    const char *name = source_at(resolver->source, chosen->file)->name;
    if (chosen == choice.first) {
        report_folder(resolver, reference, chosen);
    }
    bool is_inexact = chosen->other_case || chosen->other_extension;
    bool is_notable = chosen != choice.first || chosen->is_garbled || (is_inexact && resolver->reporter->tells_all);
    if (!is_notable || !is_first_report(resolver, reference)) {
        return;
    }
    if (chosen != choice.first) {
        REPORT(resolver, reference, BPK_FINDING_ODD_FILE, "%s is empty or cannot be decoded, so %s is used",
               source_at(resolver->source, choice.first->file)->name, name);
    } else if (chosen->is_garbled) {
        REPORT(resolver, reference, BPK_FINDING_ODD_FILE, "%s is found as %s, a name that an unzip has garbled",
               reference->name, name);
    } else if (chosen->other_extension && choice.has_declared_file) {
        REPORT(resolver, reference, BPK_FINDING_OTHER_EXTENSION, "%s gives way to %s, which players try first",
               reference->name, name);
    } else {
        REPORT(resolver, reference, chosen->other_case ? BPK_FINDING_OTHER_CASE : BPK_FINDING_OTHER_EXTENSION,
               "%s is found only as %s", reference->name, name);
    }
}

static bpk_file_id settle(file_resolver *resolver, const file_reference *reference) {
    file_choice choice = choose_candidate(resolver, reference->role);
    if (!choice.chosen) {
        report_missing(resolver, reference);
        return BPK_NO_FILE;
    }
    report_choice(resolver, reference, choice);
    resolver->roles[choice.chosen->file] |= reference->role;
    return choice.chosen->file;
}

bpk_file_id bpki_resolve(file_resolver *resolver, const file_reference *reference, lookup_table *missing) {
    char *name = bpki_name_nfc(reference->name);
    if (!name) {
        resolver->failed = true;
        return BPK_NO_FILE;
    }
    bpki_turn_backslashes(name);
    resolver->candidates.count = 0;
    bpki_list_candidates(&resolver->names, reference, name, &resolver->candidates);
    resolver->failed |= resolver->names.failed;
    resolver->found_count += resolver->candidates.count > 0;
    resolver->garbled_count += resolver->candidates.count > 0 && resolver->candidates.items[0].is_garbled;
    resolver->misses_a_name |= resolver->candidates.count == 0 && !is_ascii(name);
    bpk_file_id file = resolver->only_counts || resolver->failed ? BPK_NO_FILE : settle(resolver, reference);
    if (file == BPK_NO_FILE) {
        table_add_is_new(missing, name);
        resolver->misses_a_path |= resolver->candidates.count == 0 && strchr(name, '/');
    }
    free(name);
    return file;
}
