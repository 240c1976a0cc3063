/* extract. */
#include "packer/cli/console.h"
#include "packer/cli/subjects.h"
#include "packer/export/export.h"
#include "packer/text/names.h"

#include <sys/stat.h>

typedef struct extraction {
    const bpk_pack *pack;
    bpk_file_id file;
    bool raw;
} extraction;

static bpk_result send_file(void *user, byte_sink sink, bpk_error *error) {
    const extraction *job = user;
    return (job->raw ? bpki_export_decoded : bpki_export_file)(job->pack, job->file, sink, error);
}

static int extract(const command_line *line, extraction *job) {
    /* A name that was not asked for in so many words must not cost a file. */
    const char *output = line->output ? line->output : bpki_base_name(job->pack->files[job->file].info.name);
    struct stat status;
    if (!line->output && !(line->packer.flags & BPK_PACKER_OVERWRITE) && lstat(output, &status) == 0) {
        print_diagnostic(output, 0, "error", "the file exists: name an output with -o, or overwrite it with --force");
        return STATUS_FAILED;
    }
    if (!job->raw && bpki_export_extension(job->pack, job->file)) {
        print_diagnostic(line->operands[0], 0, "warning",
                         "an instant pack has no original sounds and images, so this is written as WAV or PNG");
    }
    return write_output(line, output, send_file, job);
}

int run_extract(command_line *line) {
    if (line->raw && !line->output) {
        return usage_error(line, "--raw needs -o FILE, or -o - for standard output");
    }
    bpk_pack *pack = open_pack(line->operands[0]);
    extraction job = {pack, pack ? find_file(line->operands[0], pack, line->operands[1]) : BPK_NO_FILE, line->raw};
    int status = job.file == BPK_NO_FILE ? STATUS_FAILED : extract(line, &job);
    bpk_pack_close(pack);
    return status;
}
