/* bulletml_pack: compiles BulletML files into a pack, with or without a song. */
#include "compiler/compiler.h"
#include "format/code.h"
#include "format/failure.h"
#include "tools/bytes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char USAGE[] = "usage: bulletml_pack -o OUT.ck [--with PACK.ck] [--name NAME] FILE.xml...\n"
                            "  --with PACK.ck  start from a copy of this pack, such as a song's\n"
                            "  --name NAME     name the next pattern; default: its file's name without .xml\n";

typedef struct source {
    const char *path;
    char name[BML_MAX_FILE_NAME + 1];
} source;

typedef struct request {
    const char *output;
    const char *base_pack;
    source *sources;
    size_t source_count;
} request;

static void name_after_file(source *pattern) {
    const char *base_name = pattern->path + strlen(pattern->path);
    while (base_name > pattern->path && base_name[-1] != '/' && base_name[-1] != '\\') {
        base_name--;
    }
    snprintf(pattern->name, sizeof pattern->name, "%s", base_name);
    char *extension = strrchr(pattern->name, '.');
    if (extension && strcmp(extension, ".xml") == 0) {
        *extension = '\0';
    }
}

static bool parse_arguments(request *job, int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        source *next = &job->sources[job->source_count];
        bool has_value = i + 1 < argc;
        if (has_value && strcmp(argv[i], "-o") == 0) {
            job->output = argv[++i];
        } else if (has_value && strcmp(argv[i], "--with") == 0) {
            job->base_pack = argv[++i];
        } else if (has_value && strcmp(argv[i], "--name") == 0 && strlen(argv[i + 1]) < sizeof next->name) {
            snprintf(next->name, sizeof next->name, "%s", argv[++i]);
        } else if (argv[i][0] == '-') {
            return false;
        } else {
            next->path = argv[i];
            if (!next->name[0]) {
                name_after_file(next);
            }
            job->source_count++;
        }
    }
    return job->output && job->source_count > 0 && !job->sources[job->source_count].name[0];
}

static bool is_name_taken(const request *job, size_t index, const bpk_reader *base) {
    const char *name = job->sources[index].name;
    for (size_t i = 0; i < index; i++) {
        if (strcmp(job->sources[i].name, name) == 0) {
            return true;
        }
    }
    return base && bpk_reader_find(base, NULL, BML_CHUNK_PATTERN, name);
}

static bpk_result add_patterns(bpk_writer *writer, const request *job, const bpk_reader *base, bpk_error *error) {
    bml_bytes xml = {0};
    bpk_result result = BPK_OK;
    for (size_t i = 0; result == BPK_OK && i < job->source_count; i++) {
        const source *pattern = &job->sources[i];
        result = is_name_taken(job, i, base)
                     ? BML_FAIL(error, BPK_ERROR_ARGUMENT, pattern->path, 0,
                                "another pattern is called \"%s\"; rename this one with --name", pattern->name)
                     : bml_bytes_load(&xml, pattern->path, error);
        if (result == BPK_OK) {
            result = bml_compile(writer, pattern->name, pattern->path, xml.data, xml.size, error);
        }
    }
    free(xml.data);
    return result;
}

static bpk_result copy_base_pack(bpk_writer *writer, const char *path, bml_bytes *bytes, bpk_reader **base,
                                 bpk_error *error) {
    bpk_result result = bml_bytes_load(bytes, path, error);
    if (result != BPK_OK) {
        return result;
    }
    bpk_error cause;
    result = bpk_reader_open_memory(bytes->data, bytes->size, NULL, base, &cause);
    if (result == BPK_OK) {
        result = bpk_writer_copy(writer, *base, NULL, &cause);
    }
    return result == BPK_OK ? BPK_OK : BML_FAIL(error, result, path, 0, "%s", cause.message);
}

/* The pack is built in memory, so a faulty pattern leaves the output as it was. */
static bpk_result build(const request *job, bpk_error *error) {
    bml_bytes output = {0};
    bml_bytes base_bytes = {0};
    bpk_reader *base = NULL;
    bpk_writer *writer = NULL;
    bpk_result result = bpk_writer_open(bml_bytes_write, &output, NULL, &writer, error);
    if (result == BPK_OK && job->base_pack) {
        result = copy_base_pack(writer, job->base_pack, &base_bytes, &base, error);
    }
    if (result == BPK_OK) {
        result = add_patterns(writer, job, base, error);
    }
    if (result == BPK_OK) {
        result = bpk_writer_finish(writer, error);
    }
    if (result == BPK_OK) {
        result = bml_bytes_save(&output, job->output, error);
    }
    bpk_writer_close(writer);
    bpk_reader_close(base);
    free(base_bytes.data);
    free(output.data);
    return result;
}

int main(int argc, char **argv) {
    request job = {.sources = calloc((size_t)argc + 1, sizeof(source))};
    bpk_error error = {.message = "out of memory"};
    int status = 0;
    if (job.sources && !parse_arguments(&job, argc, argv)) {
        fputs(USAGE, stderr);
        status = 2;
    } else if (!job.sources || build(&job, &error) != BPK_OK) {
        fprintf(stderr, "%s\n", error.message);
        status = 1;
    }
    free(job.sources);
    return status;
}
