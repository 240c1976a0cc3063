#include "packer/cli/subjects.h"

#include "packer/cli/console.h"
#include "packer/os/output.h"
#include "packer/report/reporter.h"
#include "packer/source/survey.h"
#include "packer/text/names.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

typedef struct pack_visit {
    int (*act)(void *user, const char *path);
    void *user;
    int status;
    size_t found;
} pack_visit;

static bool visit_pack(void *user, found_kind kind, const char *path, const char *name) {
    (void)name;
    pack_visit *visit = user;
    visit->found += kind == FOUND_PACK;
    if (kind == FOUND_UNREADABLE) {
        print_diagnostic(path, 0, "error", strerror(errno));
    }
    if (kind == FOUND_UNREADABLE || (kind == FOUND_PACK && visit->act(visit->user, path) != STATUS_OK)) {
        visit->status = STATUS_FAILED;
    }
    return true;
}

int for_each_pack(const command_line *line, int (*act)(void *user, const char *path), void *user) {
    pack_visit visit = {act, user, STATUS_OK, 0};
    for (size_t i = 0; i < line->operand_count; i++) {
        const char *path = line->operands[i];
        struct stat status;
        bpk_error error;
        size_t found_before = visit.found;
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode)) {
            visit_pack(&visit, FOUND_PACK, path, "");
        } else if (bpki_survey(path, (survey_visitor){visit_pack, &visit, true}, &error) != BPK_OK) {
            visit.status = print_error(&error);
        } else if (visit.found == found_before) {
            print_diagnostic(path, 0, "error", "this is a folder, and there is no pack (.ck) below it");
            visit.status = STATUS_FAILED;
        }
    }
    return visit.status;
}

bpk_pack *open_pack(const char *path) {
    bpk_pack *pack;
    bpk_error error;
    if (bpk_pack_open_file(path, NULL, &pack, &error) != BPK_OK) {
        print_pack_error(path, &error);
    }
    return pack;
}

bpk_file_id find_file(const char *path, const bpk_pack *pack, const char *name) {
    bpk_file_id found = bpk_file_find(pack, name);
    char *wanted = found == BPK_NO_FILE ? bpki_name_key(name) : NULL;
    uint32_t matches = found != BPK_NO_FILE;
    for (bpk_file_id id = 0; wanted && id < pack->summary->file_count; id++) {
        char *key = bpki_name_key(pack->files[id].info.name);
        if ((key && strcmp(key, wanted) == 0) || (*name && strcmp(pack->files[id].record.disk_name, name) == 0)) {
            found = id;
            matches++;
        }
        free(key);
    }
    free(wanted);
    if (matches != 1) {
        bpk_error error;
        bpki_error_set(&error, BPK_ERROR_NOT_FOUND, "the song has no file called %s: `bmspack list` shows the names",
                       name);
        print_pack_error(path, &error);
    }
    return matches == 1 ? found : BPK_NO_FILE;
}

static int load_and_act(const command_line *line, const bpk_pack *pack,
                        int (*act)(const command_line *, const bpk_pack *, const bpk_chart *)) {
    const char *path = line->operands[0], *name = NULL;
    if (line->operand_count > 1) {
        const bpk_file_info *file = bpk_file_get_info(pack, find_file(path, pack, line->operands[1]));
        if (!file) {
            return STATUS_FAILED;
        }
        name = file->name;
    }
    bpk_chart *chart;
    bpk_error error;
    if (bpk_chart_load(pack, name, &line->chart, &chart, &error) != BPK_OK) {
        return print_pack_error(path, &error);
    }
    if (!name && !line->quiet) {
        char *note = bpki_format("no chart was named, so this is the first: %s", bpk_chart_get_info(chart)->name);
        print_diagnostic(path, 0, "note", note ? note : "");
        free(note);
    }
    int status = act(line, pack, chart);
    bpk_chart_close(chart);
    return status;
}

int with_chart(const command_line *line,
               int (*act)(const command_line *line, const bpk_pack *pack, const bpk_chart *chart)) {
    bpk_pack *pack = open_pack(line->operands[0]);
    int status = pack ? load_and_act(line, pack, act) : STATUS_FAILED;
    bpk_pack_close(pack);
    return status;
}

static bpk_result take_into_stream(void *stream, const uint8_t *data, size_t size, bpk_error *error) {
    return fwrite(data, 1, size, stream) == size ? BPK_OK
                                                 : FAIL(error, BPK_ERROR_IO, "cannot write: %s", strerror(errno));
}

/* For standard output, and for devices and pipes, which cannot be replaced. */
static bpk_result write_to_stream(const char *path, const char *pack,
                                  bpk_result (*write)(void *, byte_sink, bpk_error *), void *user, bpk_error *error) {
    FILE *stream = strcmp(path, "-") == 0 ? stdout : fopen(path, "wb");
    if (!stream) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "cannot write: %s", strerror(errno));
    }
    bpk_result result = write(user, (byte_sink){take_into_stream, stream}, error);
    if (ferror(stream)) {
        bpki_error_locate(error, stream == stdout ? "standard output" : path, 0);
    } else {
        bpki_blame_pack(result, pack, error);
    }
    if (stream != stdout && fclose(stream) != 0 && result == BPK_OK) {
        return FAIL_IN(error, path, BPK_ERROR_IO, "cannot write: %s", strerror(errno));
    }
    return result;
}

int write_output(const command_line *line, const char *path,
                 bpk_result (*write)(void *user, byte_sink sink, bpk_error *error), void *user) {
    const char *pack = line->operands[0];
    bpk_error error;
    struct stat status;
    if (strcmp(path, "-") == 0 || (stat(path, &status) == 0 && !S_ISREG(status.st_mode))) {
        return write_to_stream(path, pack, write, user, &error) == BPK_OK ? STATUS_OK : print_error(&error);
    }
    bpk_summary *summary;
    if (bpk_summary_open_file(path, NULL, &summary, NULL) == BPK_OK) {
        bpk_summary_close(summary);
        print_diagnostic(path, 0, "error", "this is a pack, so it is not replaced; choose another output");
        return STATUS_FAILED;
    }
    output_file file;
    bpk_result result = bpki_output_open_path(&file, path, &error);
    if (result == BPK_OK) {
        result = bpki_blame_pack(write(user, bpki_output_sink(&file), &error), pack, &error);
    }
    return bpki_output_close(&file, result, false, &error) == BPK_OK ? STATUS_OK : print_error(&error);
}
