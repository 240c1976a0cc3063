/* unpack. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/outcome.h"
#include "packer/cli/watch.h"
#include "packer/os/paths.h"

#include <stdlib.h>

int run_unpack(command_line *line) {
    watch_work(line, NULL);
    const char *pack = line->operands[0];
    char *folder = line->output ? bpki_copy_text(line->output) : bpki_disk_stem(pack);
    bpk_error error;
    bpk_result result = folder ? bpk_packer_unpack(pack, folder, &line->packer, &error) : FAIL_MEMORY(&error);
    int status = conclude_unpacking(line, result, &error, folder);
    free(folder);
    return status;
}
