/* verify. */
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/cli/json.h"
#include "packer/cli/operands.h"

typedef struct verification {
    const command_line *line;
    json_writer json;
} verification;

static int verify_and_tell(void *user, const char *path) {
    verification *job = user;
    bpk_error error;
    bool is_whole = bpk_packer_verify(path, &job->line->packer, &error) == BPK_OK;
    if (job->line->json) {
        json_open(&job->json, NULL, '{');
        json_put_text(&job->json, "path", path);
        json_put_bool(&job->json, "ok", is_whole);
        json_put_text(&job->json, "error", is_whole ? NULL : error.message);
        json_close(&job->json, '}');
    } else if (is_whole && !job->line->quiet) {
        print_finding(stdout, path, 0, "", "OK");
    }
    return is_whole ? STATUS_OK : print_error(&error);
}

int run_verify(command_line *line) {
    verification job = {.line = line};
    if (line->json) {
        json_open(&job.json, NULL, '[');
    }
    int status = for_each_pack(line, verify_and_tell, &job);
    if (line->json) {
        json_close(&job.json, ']');
    }
    return status;
}
