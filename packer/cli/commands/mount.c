#include <bmspack/library.h>

#include "packer/cli/console.h"
#include "packer/cli/watch.h"
#include "packer/os/console.h"

static void announce(void *user) {
    const command_line *line = user;
    if (!line->quiet) {
        print_finding(stdout, line->operands[1], 0, "",
                      line->foreground ? "mounted, read-only; Ctrl-C unmounts it"
                                       : "mounted, read-only; `fusermount3 -u FOLDER` unmounts it");
        (void)fflush(stdout);
    }
    if (!line->foreground && !os_go_to_background()) {
        print_diagnostic("bmspack", 0, "warning", "cannot go to the background, so this command stays until the end");
    }
}

static int run_mount(command_line *line) {
    watch_work(line, NULL);
    line->packer.user = line;
    bpk_error error;
    bpk_result result = bpk_library_mount(line->operands[0], line->operands[1], &line->packer, announce, &error);
    stop_watching();
    return conclude(result, &error);
}

const command mount_command = {
    .name = "mount",
    .operands = "PACK|LIBRARY FOLDER",
    .summary = "Show packs as their original folders",
    .details =
        "Any game or editor can then read the songs in FOLDER, which is made if it is missing and else must be empty.\n"
        "The command returns once it is ready, and `fusermount3 -u FOLDER` ends it. It needs Linux with FUSE 3.",
    .options = " foreground jobs quiet ",
    .min_operands = 2,
    .max_operands = 2,
    .run = run_mount,
};
