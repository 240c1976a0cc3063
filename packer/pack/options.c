#include "packer/pack/options.h"

#include "chunkspec/format.h"
#include "packer/build/loudness.h"
#include "packer/song/base/text.h"
#include "packer/song/open/plan.h"
#include "packer/song/text/encoding.h"

#include <inttypes.h>
#include <stdlib.h>

#define FLAGS_OF_EVERY_CALL                                                                                            \
    (BPK_PACKER_STRICT | BPK_PACKER_USED_ONLY | BPK_PACKER_HIDDEN | BPK_PACKER_LOUDNESS | BPK_PACKER_NO_BACKUP)

static const struct {
    uint32_t flag;
    const char *name;
} flags_of_some_calls[] = {
    {BPK_PACKER_OVERWRITE, "BPK_PACKER_OVERWRITE"},
    {BPK_PACKER_DRY_RUN, "BPK_PACKER_DRY_RUN"},
    {BPK_PACKER_ZIP, "BPK_PACKER_ZIP"},
    {BPK_PACKER_DECODE, "BPK_PACKER_DECODE"},
    {BPK_PACKER_RESTORE, "BPK_PACKER_RESTORE"},
    {BPK_PACKER_QUICK, "BPK_PACKER_QUICK"},
    {BPK_PACKER_REPACK, "BPK_PACKER_REPACK"},
};

bool bpk_packer_knows_encoding(const char *encoding) {
    return encoding && bpki_require_converter(encoding, NULL) == BPK_OK;
}

static bpk_result check_flags(uint32_t flags, uint32_t own_flags, bpk_error *error) {
    uint32_t refused = flags & ~(FLAGS_OF_EVERY_CALL | own_flags);
    for (size_t i = 0; i < COUNT_OF(flags_of_some_calls); i++) {
        if (refused & flags_of_some_calls[i].flag) {
            return FAIL(error, BPK_ERROR_ARGUMENT, "this call does not take %s", flags_of_some_calls[i].name);
        }
    }
    if (refused) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    return flags & BPK_PACKER_LOUDNESS ? bpki_require_loudness(error) : BPK_OK;
}

bpk_result bpki_take_options(bpk_packer_options *options, const bpk_packer_options *given, uint32_t own_flags,
                             bpk_error *error) {
    bpk_result result = COPY_OPTIONS(bpk_packer_options, options, given, error);
    if (result != BPK_OK) {
        return result;
    }
    if (options->profile > BPK_PROFILE_INSTANT || options->layout > BPK_LAYOUT_LINEAR) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "there is no such profile or layout");
    }
    result = options->encoding ? bpki_require_converter(options->encoding, error) : BPK_OK;
    if (result == BPK_ERROR_UNSUPPORTED) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the encoding \"%s\" is not known: try cp932, cp949 or utf-8",
                    options->encoding);
    }
    return result != BPK_OK ? result : check_flags(options->flags, own_flags, error);
}

bpk_result bpki_require_no_warnings(const bpk_packer_options *options, const song_reporter *reporter,
                                    bpk_error *error) {
    if (!(options->flags & BPK_PACKER_STRICT) || reporter->warning_count == 0) {
        return BPK_OK;
    }
    return FAIL_HINTING(error, BPK_HINT_STRICT, reporter->source, BPK_ERROR_SOURCE,
                        "no pack was written, because of %" PRIu64 " warning%s", reporter->warning_count,
                        plural(reporter->warning_count));
}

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
