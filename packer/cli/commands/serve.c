#include <bmspack/connect.h>

#include "packer/cli/command.h"
#include "packer/cli/console.h"

static bool receive(void *user, void *buffer, size_t size) {
    (void)user;
    return fread(buffer, 1, size, stdin) == size;
}

static bool send_on(void *user, const void *data, size_t size) {
    (void)user;
    return fwrite(data, 1, size, stdout) == size;
}

static int run_serve(command_line *line) {
    if (os_is_terminal(stdout)) {
        return usage_error(line, "only the agent runs this: see `bmspack connect`");
    }
    /* A reply then goes out at once, and in one piece. */
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    bpk_error error;
    return conclude(bpk_library_serve(receive, send_on, NULL, &error), &error);
}

const command serve_command = {
    .name = "serve",
    .operands = "",
    .summary = "Read packs for the agent of a connected game",
    .details = "The agent starts it. It answers requests on standard input and output, until the input ends.",
    .options = " ",
    .run = run_serve,
};
