#include "packer/cli/outcome.h"

#include "packer/cli/describe.h"
#include "packer/cli/watch.h"

#include <inttypes.h>

/* Returns NULL after printing why the work failed, or why its pack cannot be read. */
static bpk_summary *summary_after(bpk_result result, const bpk_error *error, const char *pack) {
    bpk_summary *song = NULL;
    bpk_error failure;
    if (result != BPK_OK) {
        print_error(error);
    } else if (bpk_summary_open_file(pack, NULL, &song, &failure) != BPK_OK) {
        print_pack_error(pack, &failure);
    }
    return song;
}

int conclude_packing(const command_line *line, bpk_result result, const bpk_error *error, const char *pack) {
    uint64_t warning_count = stop_watching();
    bpk_summary *song = summary_after(result, error, pack);
    if (!song) {
        return STATUS_FAILED;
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

int conclude_unpacking(const command_line *line, bpk_result result, const bpk_error *error, const char *folder) {
    stop_watching();
    if (result != BPK_OK) {
        return print_error(error);
    }
    if (line->quiet) {
        return STATUS_OK;
    }
    bpk_summary *song;
    if (bpk_summary_open_file(line->operands[0], NULL, &song, NULL) == BPK_OK) {
        print_contents(folder, song);
        printf("\n");
    } else {
        print_finding(stdout, folder, 0, "", "every file was saved");
    }
    bpk_summary_close(song);
    return STATUS_OK;
}
