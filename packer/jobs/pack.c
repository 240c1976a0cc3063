/* Packing and checking one song. */
#include "packer/jobs/pack.h"

#include "packer/build/assemble.h"
#include "packer/os/output.h"
#include "packer/selection.h"
#include "packer/text/encoding.h"

bpk_result bpki_packer_options(bpk_packer_options *options, const bpk_packer_options *given, bpk_error *error) {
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

static bpk_result plan_and_assemble(song_source *source, song_reporter *reporter, bpk_write_fn write, void *user,
                                    bpk_summary *summary, bpk_error *error) {
    song_plan plan;
    bpk_result result = bpki_plan_open(&plan, source, reporter, error);
    if (result == BPK_OK) {
        result = bpki_assemble(&plan, write, user, error);
    }
    *summary = plan.summary.song;
    summary->cover = summary->preview = "";
    bpki_plan_close(&plan);
    bpki_report_repeats(reporter, "");
    return result;
}

bpk_result bpki_pack_selected(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    bpk_result result = bpki_require_replaceable(output, error);
    if (result != BPK_OK) {
        return result;
    }
    if (source->pack && source->pack->summary->profile == BPK_PROFILE_INSTANT &&
        reporter->options->profile != BPK_PROFILE_INSTANT) {
        bpki_report(reporter, FINDING_FILE, "", 0,
                    "an instant pack has no original sounds and images, so they are packed as WAV and PNG");
    }
    output_file file;
    bpk_summary summary;
    result = bpki_output_open_path(&file, output, error);
    if (result == BPK_OK) {
        result = plan_and_assemble(source, reporter, bpki_output_write, &file, &summary, error);
    }
    if (result == BPK_OK) {
        result = bpki_require_no_warnings(reporter, error);
    }
    return bpki_output_close(&file, result, true, error);
}

static bpk_result open_selected(song_source *source, const char *output, song_reporter *reporter, bpk_error *error) {
    *source = source_labelled(reporter->source);
    bpk_result result = bpki_source_open(source, output, reporter, error);
    return result == BPK_OK ? bpki_select_files(source, reporter, error) : result;
}

bpk_result bpki_pack(const char *output, song_reporter *reporter, bpk_error *error) {
    song_source source;
    bpk_result result = open_selected(&source, output, reporter, error);
    if (result == BPK_OK) {
        result = bpki_pack_selected(&source, output, reporter, error);
    }
    bpki_source_close(&source);
    return result;
}

static bool write_nowhere(void *user, uint64_t offset, const void *data, size_t size) {
    (void)user;
    (void)offset;
    (void)data;
    (void)size;
    return true;
}

bpk_result bpki_check(song_reporter *reporter, bpk_summary *summary, bpk_error *error) {
    /* Making an instant pack is decoding every sound and image. */
    const bpk_packer_options *given = reporter->options;
    bpk_packer_options options = *given;
    options.profile = BPK_PROFILE_INSTANT;
    reporter->options = &options;
    song_source source;
    bpk_result result = open_selected(&source, NULL, reporter, error);
    if (result == BPK_OK) {
        result = plan_and_assemble(&source, reporter, write_nowhere, NULL, summary, error);
    }
    bpki_source_close(&source);
    reporter->options = given;
    return result;
}

bpk_result bpk_packer_pack(const char *source, const char *output, const bpk_packer_options *options,
                           bpk_error *error) {
    bpk_packer_options chosen;
    bpk_result result = bpki_packer_options(&chosen, options, error);
    return result == BPK_OK ? bpki_pack(output, &(song_reporter){.options = &chosen, .source = source}, error) : result;
}
