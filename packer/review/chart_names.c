#include "packer/review/chart_names.h"

#include "packer/song/os/paths.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/text/name_key.h"

#include <stdlib.h>

/* An error's message has room for about twice this. */
#define MAX_LIST_SIZE 240u

/* From worst to best. Only charts that fit equally well make a name ambiguous. */
typedef enum name_fit { FITS_NOT, FITS_A_PART, FITS_THE_STEM, FITS_IN_ANY_CASE, FITS_EXACTLY } name_fit;

typedef struct name_search {
    const song_source *source;
    const char *typed;
    char *key;
    bool failed; /* for lack of memory */
} name_search;

static name_fit fit_of(name_search *search, const source_file *file) {
    if (strcmp(file->name, search->typed) == 0 || strcmp(file->disk_name, search->typed) == 0) {
        return FITS_EXACTLY;
    }
    char *key = bpki_name_key(file->name);
    name_fit fit = FITS_NOT;
    if (!key) {
        search->failed = true;
    } else if (strcmp(key, search->key) == 0) {
        fit = FITS_IN_ANY_CASE;
    } else if (stem_length_of(key) == strlen(search->key) && after_word(key, search->key)) {
        fit = FITS_THE_STEM;
    } else if (*search->key && strstr(key, search->key)) {
        fit = FITS_A_PART;
    }
    free(key);
    return fit;
}

/* "a.bms, b.bms, ...": the charts that fit at least so well. */
static char *list_charts(name_search *search, name_fit least) {
    byte_buffer list = {0};
    for (uint32_t i = 0; i < source_count(search->source); i++) {
        const source_file *file = source_at(search->source, i);
        if (!bpki_is_chart_name(file->name) || fit_of(search, file) < least) {
            continue;
        }
        put_bytes(&list, ", ", list.size > 0 ? 2 : 0);
        if (list.size + strlen(file->name) > MAX_LIST_SIZE) {
            put_bytes(&list, "...", 3);
            break;
        }
        put_bytes(&list, file->name, strlen(file->name));
    }
    return bpki_finish_text(&list);
}

static bool names_another_file(const name_search *search) {
    for (uint32_t i = 0; i < source_count(search->source); i++) {
        if (strcmp(source_at(search->source, i)->name, search->typed) == 0) {
            return true;
        }
    }
    return false;
}

static bpk_result fail_to_find(name_search *search, const char *path, name_fit best, bpk_error *error) {
    char *list = list_charts(search, best);
    if (!list || search->failed) {
        free(list);
        return FAIL_MEMORY(error);
    }
    const char *charts = *list ? list : "none";
    if (best != FITS_NOT) {
        bpki_error_set(error, BPK_ERROR_NOT_FOUND, "\"%s\" fits several charts, so give more of the name: %s",
                       search->typed, charts);
    } else if (names_another_file(search)) {
        bpki_error_set(error, BPK_ERROR_NOT_FOUND, "%s is not a chart; the song's charts: %s", search->typed, charts);
    } else {
        bpki_error_set(error, BPK_ERROR_NOT_FOUND,
                       "the song has no file called %s, and no chart with that in its name; its charts: %s",
                       search->typed, charts);
    }
    bpki_error_locate(error, path, 0);
    free(list);
    return BPK_ERROR_NOT_FOUND;
}

bpk_result bpki_find_chart(const bpk_review *review, const char *typed, bpk_file_id *file, bpk_error *error) {
    name_search search = {.source = &review->source, .typed = typed, .key = bpki_name_key(typed)};
    if (!search.key) {
        return FAIL_MEMORY(error);
    }
    name_fit best = FITS_NOT;
    *file = BPK_NO_FILE;
    for (uint32_t i = 0; i < source_count(search.source); i++) {
        const source_file *candidate = source_at(search.source, i);
        name_fit fit = bpki_is_chart_name(candidate->name) ? fit_of(&search, candidate) : FITS_NOT;
        if (fit >= best) {
            *file = fit > best ? i : BPK_NO_FILE;
            best = fit;
        }
    }
    /* A shell completes a name to a path. */
    if (*file == BPK_NO_FILE) {
        *file = bpki_find_chart_on_disk(search.source, typed);
    }
    bool is_found = *file != BPK_NO_FILE && !search.failed;
    bpk_result result = is_found ? BPK_OK : fail_to_find(&search, review->path, best, error);
    free(search.key);
    return result;
}

bpk_file_id bpki_find_chart_on_disk(const song_source *source, const char *path) {
    os_status wanted;
    if (bpki_os_status(path, &wanted) != 0) {
        return BPK_NO_FILE;
    }
    bpk_file_id found = BPK_NO_FILE;
    for (uint32_t i = 0; i < source_count(source); i++) {
        const source_file *file = source_at(source, i);
        os_status status;
        if (!file->path || !bpki_is_chart_name(file->name) || bpki_os_status(file->path, &status) != 0 ||
            !is_same_file(&status, &wanted)) {
            continue;
        }
        /* Of several links to one file, the one that was named. */
        if (found == BPK_NO_FILE || strcmp(bpki_disk_base_name(file->path), bpki_disk_base_name(path)) == 0) {
            found = i;
        }
    }
    return found;
}
