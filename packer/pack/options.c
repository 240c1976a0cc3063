#include "packer/pack/options.h"

#include "packer/song/base/text.h"
#include "packer/song/text/encoding.h"

#include <inttypes.h>

uint32_t bpk_packer_known_flags(void) {
    uint32_t flags = BPK_PACKER_STRICT | BPK_PACKER_USED_ONLY | BPK_PACKER_OVERWRITE | BPK_PACKER_DECODE |
                     BPK_PACKER_NO_BACKUP | BPK_PACKER_RESTORE | BPK_PACKER_QUICK | BPK_PACKER_DRY_RUN | BPK_PACKER_ZIP;
#ifdef BPK_HAVE_EBUR128
    flags |= BPK_PACKER_LOUDNESS;
#endif
    return flags;
}

bool bpk_packer_knows_encoding(const char *encoding) {
    return encoding && bpki_encoding_is_known(encoding);
}

bpk_result bpki_take_options_of_any_flags(bpk_packer_options *options, const bpk_packer_options *given,
                                          bpk_error *error) {
    bpk_result result =
        bpki_options_copy(options, sizeof *options, SIZE_THROUGH(bpk_packer_options, user), given, error);
    if (result == BPK_OK && (options->profile > BPK_PROFILE_INSTANT || options->layout > BPK_LAYOUT_LINEAR)) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "there is no such profile or layout");
    }
    if (result == BPK_OK && options->encoding && !bpki_encoding_is_known(options->encoding)) {
        return FAIL(error, BPK_ERROR_ARGUMENT, "the encoding \"%s\" is not known: try cp932, cp949 or utf-8",
                    options->encoding);
    }
    return result;
}

bpk_result bpki_take_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error) {
    bpk_result result = bpki_take_options_of_any_flags(options, given, error);
    if (result == BPK_OK && (options->flags & ~bpk_packer_known_flags())) {
        return FAIL_UNKNOWN_FLAGS(error);
    }
    return result;
}

bpk_result bpki_require_no_warnings(const bpk_packer_options *options, const song_reporter *reporter,
                                    bpk_error *error) {
    if (!(options->flags & BPK_PACKER_STRICT) || reporter->warning_count == 0) {
        return BPK_OK;
    }
    return FAIL_IN(error, reporter->source, BPK_ERROR_SOURCE,
                   "%" PRIu64 " warning%s under --strict, so no pack was written", reporter->warning_count,
                   plural(reporter->warning_count));
}
