/* verify. */
#include "packer/build/pipeline.h"
#include "packer/cli/console.h"
#include "packer/cli/json.h"
#include "packer/cli/subjects.h"
#include "packer/export/export.h"
#include "packer/report/reporter.h"

#include <inttypes.h>

typedef struct verification {
    const command_line *line;
    json_writer json;
    bpk_pack *pack;
} verification;

static bpk_result discard(void *user, const uint8_t *data, size_t size, bpk_error *error) {
    (void)user;
    (void)data;
    (void)size;
    (void)error;
    return BPK_OK;
}

/* Item 0 is the checksums of the whole pack, and each of the others a file. */
static bpk_result verify_item(void *user, size_t item, bpk_error *error) {
    const bpk_pack *pack = ((const verification *)user)->pack;
    if (item == 0) {
        return bpk_reader_verify(pack->reader, error);
    }
    bpk_file_id id = (bpk_file_id)(item - 1);
    const bpk_file_info *info = bpk_file_get_info(pack, id);
    bpk_result result = BPK_OK;
    if (info->kind == BPK_FILE_CHART) {
        bpk_chart *chart;
        result = bpk_chart_load(pack, info->name, NULL, &chart, error);
        bpk_chart_close(chart);
    }
    if (result != BPK_OK || info->content != id) {
        return result;
    }
    return (info->kind == BPK_FILE_SOUND || info->kind == BPK_FILE_IMAGE ? bpki_export_decoded : bpki_file_restore)(
        pack, id, (byte_sink){discard, NULL}, error);
}

static bpk_result verify_pack(verification *job, const char *path, bpk_error *error) {
    bpk_result result = bpk_pack_open_file(path, NULL, &job->pack, error);
    if (result != BPK_OK) {
        return result;
    }
    uint64_t extra = job->pack->file.size - job->pack->summary->pack_size;
    size_t item_count = 1 + (job->line->decode ? (size_t)job->pack->summary->file_count : 0);
    result = extra ? FAIL(error, BPK_ERROR_CORRUPT, "the file has %" PRIu64 " stray byte%s after the end of the pack",
                          extra, plural(extra))
                   : bpki_pipeline_run(
                         &(work_pipeline){item_count, job->line->packer.threads, job, verify_item, NULL, NULL}, error);
    bpk_pack_close(job->pack);
    return result;
}

static int verify_and_tell(void *user, const char *path) {
    verification *job = user;
    bpk_error error;
    bool is_whole = bpki_blame_pack(verify_pack(job, path, &error), path, &error) == BPK_OK;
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
