#include "packer/charts/resolve.h"

#include "packer/base/path.h"
#include "packer/source/file_kind.h"
#include "packer/text/name_key.h"

#include <stdlib.h>

typedef struct name_match {
    bpk_file_id file;
    bool other_case, other_extension;
} name_match;

bpk_result bpki_resolver_open(file_resolver *resolver, const song_source *source, song_reporter *reporter,
                              bpk_error *error) {
    *resolver = (file_resolver){.source = source, .reporter = reporter};
    resolver->roles = bpki_allocate_zeroed(NULL, source_count(source), 1, error);
    for (uint32_t i = 0; i < source_count(source) && resolver->roles; i++) {
        const source_file *file = source_at(source, i);
        char *key = bpki_name_key(file->name);
        if (!key) {
            return FAIL_MEMORY(error);
        }
        bpki_table_add(&resolver->by_name, file->name, strlen(file->name), i);
        const source_file *first = source_at(source, bpki_table_add(&resolver->by_key, key, strlen(key), i));
        free(key);
        if (first != file && !(source->is_addition && first->packed != BPK_NO_FILE && file->packed != BPK_NO_FILE)) {
            bpki_report(reporter, BPK_FINDING_ODD_FILE, file->name, 0,
                        "differs from %s only in case, so Windows cannot hold both", first->name);
        }
    }
    return !resolver->roles || resolver->by_name.failed || resolver->by_key.failed ? FAIL_MEMORY(error) : BPK_OK;
}

void bpki_resolver_close(file_resolver *resolver) {
    bpki_table_free(&resolver->by_name);
    bpki_table_free(&resolver->by_key);
    bpki_table_free(&resolver->reported);
    free(resolver->roles);
    resolver->roles = NULL;
}

static name_match match_name(file_resolver *resolver, const char *name) {
    name_match match = {.file = bpki_table_find(&resolver->by_name, name, strlen(name))};
    if (match.file == BPK_NO_FILE) {
        char *key = bpki_name_key(name);
        resolver->failed |= !key;
        match = (name_match){.file = key ? bpki_table_find(&resolver->by_key, key, strlen(key)) : BPK_NO_FILE,
                             .other_case = true};
        free(key);
    }
    return match;
}

static name_match match_extensions(file_resolver *resolver, const char *name, const char *const *extensions) {
    name_match match = {.file = BPK_NO_FILE};
    for (; *extensions && match.file == BPK_NO_FILE && !resolver->failed; extensions++) {
        size_t stem_length = stem_length_of(name);
        char *swapped = bpki_format("%.*s%s", (int)stem_length, name, *extensions);
        resolver->failed |= !swapped;
        match = swapped ? match_name(resolver, swapped) : match;
        free(swapped);
        match.other_extension = true;
        match.other_case =
            match.file != BPK_NO_FILE && strncmp(source_at(resolver->source, match.file)->name, name, stem_length) != 0;
    }
    return match;
}

/* Looks in the folder that the first `folder_length` bytes of the chart's name give. */
static name_match match_in_folder(file_resolver *resolver, const file_reference *reference, size_t folder_length,
                                  const char *name) {
    name_match match = {.file = BPK_NO_FILE};
    char *path = bpki_format("%.*s%s", (int)folder_length, reference->chart, name);
    resolver->failed |= !path;
    if (path && bpki_path_tidy(path)) {
        bool is_video = bpki_has_extension(path, bpki_video_extensions);
        const char *const *lists[2] = {reference->role == ROLE_SOUND ? bpki_sound_extensions : NULL, NULL};
        if (reference->role == ROLE_VISUAL) {
            lists[is_video] = bpki_image_extensions;
            lists[!is_video] = bpki_video_extensions;
        }
        match = match_name(resolver, path);
        for (size_t i = 0; i < COUNT_OF(lists) && lists[i] && match.file == BPK_NO_FILE; i++) {
            match = match_extensions(resolver, path, lists[i]);
        }
    }
    free(path);
    return match;
}

static name_match match_reference(file_resolver *resolver, const file_reference *reference, const char *name) {
    size_t folder_length = *name == '/' ? 0 : folder_length_of(reference->chart);
    name_match match = match_in_folder(resolver, reference, folder_length, name);
    if (match.file != BPK_NO_FILE && *name == '/') {
        bpki_report(resolver->reporter, BPK_FINDING_REPAIR, reference->chart, reference->line,
                    "%s starts with a separator, which is taken to mean the song's folder", reference->name);
    }
    if (match.file == BPK_NO_FILE && folder_length > 0) {
        match = match_in_folder(resolver, reference, 0, name);
        if (match.file != BPK_NO_FILE) {
            bpki_report(resolver->reporter, BPK_FINDING_REPAIR, reference->chart, reference->line,
                        "%s is not beside the chart, so the one in the song's folder is used", reference->name);
        }
    }
    return match;
}

static void report_match(file_resolver *resolver, const file_reference *reference, name_match match) {
    bool is_exact = match.file != BPK_NO_FILE && !match.other_case && !match.other_extension;
    if (is_exact || resolver->reporter->muted || (match.file != BPK_NO_FILE && !resolver->reporter->tells_all) ||
        !table_add_is_new(&resolver->reported, reference->name)) {
        return;
    }
    if (match.file == BPK_NO_FILE) {
        bpki_report(resolver->reporter, BPK_FINDING_MISSING, reference->chart, reference->line, "%s is missing",
                    reference->name);
    } else {
        bpki_report(resolver->reporter, match.other_case ? BPK_FINDING_OTHER_CASE : BPK_FINDING_OTHER_EXTENSION,
                    reference->chart, reference->line, "%s is found only as %s", reference->name,
                    source_at(resolver->source, match.file)->name);
    }
}

bpk_file_id bpki_resolve(file_resolver *resolver, const file_reference *reference, lookup_table *missing) {
    char *name = bpki_name_nfc(reference->name);
    if (!name) {
        resolver->failed = true;
        return BPK_NO_FILE;
    }
    bpki_turn_backslashes(name);
    name_match match =
        has_drive_letter(name) ? (name_match){.file = BPK_NO_FILE} : match_reference(resolver, reference, name);
    report_match(resolver, reference, match);
    if (match.file == BPK_NO_FILE) {
        table_add_is_new(missing, name);
    } else {
        resolver->roles[match.file] |= reference->role;
    }
    free(name);
    return match.file;
}
