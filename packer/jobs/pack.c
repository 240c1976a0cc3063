/* Packing one song. */
#include "packer/build/selection.h"
#include "packer/jobs/options.h"
#include "packer/jobs/write_pack.h"
#include "packer/source/open.h"

bpk_result bpk_packer_pack(const char *source, const char *output, const bpk_packer_options *options,
                           bpk_error *error) {
    bpk_packer_options chosen = {0};
    song_source song = empty_source(source, &chosen);
    song_reporter reporter = {.listener = &chosen, .source = source};
    bpk_result result = bpki_take_options_of_any_flags(&chosen, options, error);
    if (result == BPK_OK) {
        result = bpki_source_open(&song, output, &reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_select_files(&song, &reporter, error);
    }
    if (result == BPK_OK) {
        result = bpki_write_pack(&song, output, &reporter, error);
    }
    bpki_source_close(&song);
    return result;
}
