/* verify. */
#include "packer/cli/arguments.h"
#include "packer/cli/commands/commands.h"
#include "packer/cli/console.h"
#include "packer/cli/json.h"
#include "packer/cli/operands.h"
#include "packer/cli/watch.h"

typedef struct verification {
    command_line *line;
    json_writer json;
    byte_buffer damaged; /* as texts, the names of the files that the pack in hand has lost */
} verification;

static void hear_loss(void *user, const bpk_finding *finding) {
    put_text(&((verification *)user)->damaged, finding->file);
    print_heard(NULL, finding);
}

static int verify_and_tell(void *user, const char *path) {
    verification *job = user;
    bpk_error error;
    watch_work(job->line, NULL);
    job->line->packer.hear = hear_loss;
    job->line->packer.user = job;
    job->damaged.size = 0;
    bool is_whole = bpk_packer_verify(path, &job->line->packer, &error) == BPK_OK;
    stop_watching();
    if (job->line->json) {
        json_open(&job->json, NULL, '{');
        json_put_text(&job->json, "path", path);
        json_put_bool(&job->json, "ok", is_whole);
        json_put_text(&job->json, "error", is_whole ? NULL : explain(&error).text);
        json_open(&job->json, "damaged", '[');
        for (byte_cursor names = buffer_cursor(&job->damaged); names.left > 0;) {
            json_put_text(&job->json, NULL, take_text(&names));
        }
        json_close(&job->json, ']');
        json_close(&job->json, '}');
    } else if (is_whole && !job->line->quiet) {
        print_finding(stdout, path, 0, "", "OK");
    }
    return is_whole ? STATUS_OK : print_error(&error);
}

static int run_verify(command_line *line) {
    if (line->against) {
        return run_verify_against(line);
    }
    if (line->packer.exclude_count > 0) {
        return usage_error(line, "--exclude needs --against");
    }
    verification job = {.line = line};
    if (line->json) {
        json_open(&job.json, NULL, '[');
    }
    int status = for_each_pack(line, verify_and_tell, &job);
    if (line->json) {
        json_close(&job.json, ']');
    }
    bpki_buffer_free(&job.damaged);
    return status;
}

const command verify_command = {
    .name = "verify",
    .operands = "PACK|LIBRARY...",
    .summary = "Check every byte of packs",
    .details =
        "For a folder, checks every pack below it. Before you delete a folder or an archive, give it to --against,\n"
        "whose last line says whether you can. Later, --restore proves that the packs still give every file back.",
    .options = " decode restore against exclude jobs json quiet ",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .run = run_verify,
};
