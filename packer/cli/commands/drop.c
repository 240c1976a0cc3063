/* Folders and archives that were dropped on the program: each is packed beside itself. */
#include "packer/base/table.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"
#include "packer/os/console.h"
#include "packer/os/paths.h"

#include <stdlib.h>

/* An archive that is dropped with the folder it was extracted to keeps its extension, so that each has a pack. */
static char *claim_output(const char *source, lookup_table *taken) {
    char *trimmed = bpki_disk_trim(source), *stem = bpki_disk_stem(source), *output = NULL;
    if (trimmed && stem) {
        output = bpki_format("%.*s%s.ck", (int)(bpki_disk_base_name(trimmed) - trimmed), trimmed, stem);
    }
    for (uint32_t number = 1; output && !table_add_is_new(taken, output); number++) {
        free(output);
        output = number == 1 ? bpki_format("%s.ck", trimmed) : bpki_format("%s~%u.ck", trimmed, number);
    }
    free(stem);
    free(trimmed);
    return output;
}

static int pack_dropped(command_line *line, const char *source, lookup_table *taken) {
    watch_work(line, NULL);
    char *output = claim_output(source, taken);
    bpk_summary *summary;
    bpk_error error;
    bpk_result result;
    if (bpk_summary_open_file(source, NULL, &summary, NULL) == BPK_OK) {
        result = FAIL_IN(&error, source, BPK_ERROR_SOURCE, "this is a pack already: `bmspack unpack` gives its files");
    } else {
        result = output ? bpk_packer_pack(source, output, &line->packer, &error) : FAIL_MEMORY(&error);
    }
    int status = conclude_packing(line, result, &error, output);
    (void)fflush(stdout);
    bpk_summary_close(summary);
    free(output);
    return status;
}

int run_drop(command_line *line) {
    lookup_table taken = {0};
    int status = STATUS_OK;
    for (size_t i = 0; i < line->operand_count && !os_is_interrupted(); i++) {
        if (pack_dropped(line, line->operands[i], &taken) != STATUS_OK) {
            status = STATUS_FAILED;
        }
    }
    bpki_table_free(&taken);
    return status;
}
