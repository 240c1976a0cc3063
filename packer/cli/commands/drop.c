/* Folders and archives that were dropped on the program: each is packed beside itself. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"
#include "packer/os/console.h"
#include "packer/song/os/files.h"
#include "packer/song/os/paths.h"

#include <stdlib.h>

/* `written` is an array of the os_status of each pack so far. Names would not do, since the disk ignores their case. */
static bool is_among(const char *path, const byte_buffer *written) {
    os_status status;
    (void)bpki_os_status(path, &status);
    for (size_t i = 0; i < ITEM_COUNT(*written, os_status); i++) {
        if (is_same_file(&status, &ITEMS(*written, os_status)[i])) {
            return true;
        }
    }
    return false;
}

/* An archive that is dropped with the folder it was extracted to keeps its extension, so that each has a pack. */
static char *choose_output(const char *source, const byte_buffer *written) {
    char *trimmed = bpki_disk_trim(source), *stem = bpki_disk_stem(source), *output = NULL;
    if (trimmed && stem) {
        output = bpki_format("%.*s%s.ck", (int)(bpki_disk_base_name(trimmed) - trimmed), trimmed, stem);
    }
    for (uint32_t number = 1; output && is_among(output, written); number++) {
        free(output);
        output = number == 1 ? bpki_format("%s.ck", trimmed) : bpki_format("%s~%u.ck", trimmed, number);
    }
    free(stem);
    free(trimmed);
    return output;
}

static int pack_dropped(command_line *line, const char *source, byte_buffer *written) {
    watch_work(line, NULL);
    char *output = written->failed ? NULL : choose_output(source, written);
    bpk_error error;
    bpk_result result;
    if (bpk_packer_detect_pack(source, NULL) == BPK_OK) {
        result = FAIL_IN(&error, source, BPK_ERROR_SOURCE, "this is a pack already: `bmspack unpack` gives its files");
    } else {
        result = output ? bpk_packer_pack(source, output, &line->packer, &error) : FAIL_MEMORY(&error);
    }
    os_status pack;
    if (result == BPK_OK && bpki_os_status(output, &pack) == 0) {
        put_bytes(written, &pack, sizeof pack);
    }
    int status = conclude_packing(line, result, &error, output);
    (void)fflush(stdout);
    free(output);
    return status;
}

int run_drop(command_line *line) {
    byte_buffer written = {0};
    int status = STATUS_OK;
    for (size_t i = 0; i < line->operand_count && !os_is_interrupted(); i++) {
        if (pack_dropped(line, line->operands[i], &written) != STATUS_OK) {
            status = STATUS_FAILED;
        }
    }
    bpki_buffer_free(&written);
    return status;
}
