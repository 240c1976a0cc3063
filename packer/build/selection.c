#include "packer/build/selection.h"

#include "chunkspec/format.h"
#include "packer/input/settings.h"
#include "packer/song/open/plan.h"
#include "packer/song/source/file_kinds.h"
#include "packer/song/source/folder.h"

#include <stdlib.h>

static bool is_marked(const source_file *file, uint32_t index, void *marks) {
    (void)file;
    return ((const bool *)marks)[index];
}

/* Charts refer to files by number, so this plan serves only to learn what is used. */
static bpk_result keep_used_files(song_source *source, const song_reporter *reporter, bpk_error *error) {
    song_reporter silent = silent_reporter(reporter);
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, source, &silent, error);
    bool *used = result == BPK_OK ? bpki_allocate(NULL, plan.file_count, sizeof *used, error) : NULL;
    for (uint32_t i = 0; used && i < plan.file_count; i++) {
        used[plan.files[i].number] = plan.files[i].is_used;
    }
    bpki_plan_close(&plan);
    if (!used) {
        return result == BPK_OK ? BPK_ERROR_MEMORY : result;
    }
    bpki_source_filter(source, is_marked, used);
    free(used);
    return BPK_OK;
}

bpk_result bpki_select_files(song_source *source, const song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_apply_reading_options(source, error);
    if (result == BPK_OK && (source->options->flags & BPK_PACKER_USED_ONLY)) {
        result = keep_used_files(source, reporter, error);
    }
    for (uint32_t i = 0; i < source_count(source) && result == BPK_OK; i++) {
        const source_file *file = source_at(source, i);
        if (file->size > MAX_FILE_SIZE) {
            result = FAIL_HINTING(error, BPK_HINT_EXCLUDE, place_of(file), BPK_ERROR_LIMIT,
                                  "the file passes the limit of 4 GiB for one file");
        }
    }
    return result;
}
