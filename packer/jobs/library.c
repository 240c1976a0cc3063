#include "packer/jobs/library.h"

#include "packer/base/table.h"
#include "packer/build/pipeline.h"
#include "packer/jobs/pack.h"
#include "packer/os/output.h"
#include "packer/selection.h"
#include "packer/source/survey.h"
#include "packer/text/names.h"

#include <errno.h>
#include <stdlib.h>

/* What a worker has to say waits in `log`, as an entry followed by its texts, until it is that song's turn. */
typedef struct log_entry {
    bool is_outcome;
    uint32_t line;
    song_outcome outcome;
} log_entry;

typedef struct library_item {
    char *path;
    char *stem; /* of its output */
    found_kind kind;
    int cause; /* why it is unreadable */
    byte_buffer log;
} library_item;

typedef struct library_job {
    const char *root, *output;
    const bpk_packer_options *options;
    library_listener listener;
    byte_buffer items;
    lookup_table stems; /* and the folders above them */
    uint32_t threads_per_song;
} library_job;

typedef struct item_job {
    const library_job *library;
    library_item *item;
    bpk_packer_options options;
} item_job;

char *bpki_source_stem(const char *source) {
    struct stat status;
    bool is_folder = stat(source, &status) == 0 && S_ISDIR(status.st_mode);
    char *path = strdup(source);
    for (size_t length = path ? strlen(path) : 0; length > 1 && path[length - 1] == '/';) {
        path[--length] = '\0';
    }
    char *real = path && !bpki_path_stays_inside(bpki_base_name(path)) ? realpath(source, NULL) : NULL;
    const char *name = path ? bpki_base_name(real ? real : path) : "";
    char *stem = path ? strndup(name, is_folder ? strlen(name) : (size_t)(bpki_extension(name) - name)) : NULL;
    free(real);
    free(path);
    return stem;
}

static void claim_folders_above(library_job *job, const char *stem) {
    for (const char *slash = stem; (slash = strchr(slash, '/')); slash++) {
        bpki_table_add(&job->stems, stem, (size_t)(slash - stem), (uint32_t)job->stems.count);
    }
}

/* An archive beside the folder that it was extracted to keeps its extension in the name of its output. */
static bool list_item(void *user, found_kind kind, const char *path, const char *name) {
    library_job *job = user;
    library_item item = {.kind = kind, .cause = errno};
    if (kind == FOUND_PACK) {
        return true;
    }
    item.path = strdup(path);
    item.stem = !*name ? bpki_source_stem(path)
                       : strndup(name, kind == FOUND_ARCHIVE ? (size_t)(bpki_extension(name) - name) : strlen(name));
    for (bool first = true; item.stem && !table_add_is_new(&job->stems, item.stem); first = false) {
        char *longer = bpki_format("%s%s", item.stem, first && kind == FOUND_ARCHIVE ? bpki_extension(name) : "~");
        free(item.stem);
        item.stem = longer;
    }
    if (item.stem) {
        claim_folders_above(job, item.stem);
    }
    job->items.failed |= !item.path || !item.stem || job->stems.failed;
    library_item *listed = job->items.failed ? NULL : (void *)buffer_extend(&job->items, sizeof item);
    if (listed) {
        *listed = item;
    } else {
        free(item.path);
        free(item.stem);
    }
    return !job->items.failed;
}

static void write_log(library_item *item, log_entry entry, const char *subject, const char *name, const char *message) {
    put_bytes(&item->log, &entry, sizeof entry);
    put_text(&item->log, subject);
    put_text(&item->log, name);
    put_text(&item->log, message);
}

static void log_warning(void *user, const char *file, uint32_t line, const char *message) {
    write_log(((item_job *)user)->item, (log_entry){.line = line}, file, "", message);
}

static bool poll_for_cancel(void *user, uint64_t done, uint64_t total) {
    (void)done;
    (void)total;
    const bpk_packer_options *options = ((item_job *)user)->library->options;
    return !options->progress || options->progress(options->user, 0, 0);
}

/* Only cancelling stops the library. */
static bpk_result log_outcome(item_job *job, const char *source, song_outcome outcome, bpk_result result,
                              const bpk_error *error) {
    if (result == BPK_ERROR_CANCELLED) {
        return result;
    }
    outcome.status = result == BPK_OK ? outcome.status : SONG_FAILED;
    write_log(job->item, (log_entry){.is_outcome = true, .outcome = outcome}, source,
              result == BPK_OK ? "" : error->name, result == BPK_OK ? "" : error->message);
    return BPK_OK;
}

static bpk_result pack_unless_unchanged(song_source *source, const char *output, song_reporter *reporter,
                                        song_outcome *outcome, bpk_error *error) {
    bool up_to_date = false;
    bpk_result result = bpki_select_files(source, reporter, error);
    if (result == BPK_OK && !(reporter->options->flags & BPK_PACKER_OVERWRITE)) {
        result = bpki_is_up_to_date(source, reporter, output, &up_to_date, error);
    }
    if (result == BPK_OK && !up_to_date) {
        char *folder = strndup(output, (size_t)(bpki_base_name(output) - output));
        result = folder ? bpki_make_folders(folder, error) : FAIL_MEMORY(error);
        result = result == BPK_OK ? bpki_pack_selected(source, output, reporter, error) : result;
        free(folder);
    }
    bpk_summary *summary = NULL;
    if (result == BPK_OK) {
        result = bpki_blame_pack(bpk_summary_open_file(output, NULL, &summary, error), output, error);
    }
    if (result == BPK_OK) {
        *outcome = (song_outcome){.status = up_to_date ? SONG_UNCHANGED : SONG_PACKED,
                                  .source_size = summary->source_size,
                                  .pack_size = summary->pack_size};
    }
    bpk_summary_close(summary);
    return result;
}

/* `archive` is NULL for a folder. `inner` is added to the item's stem. */
static bpk_result pack_song(item_job *job, const song_source *archive, const char *root, const char *inner,
                            bpk_error *error) {
    char *label = bpki_path_join(job->item->path, inner), *stem = bpki_path_join(job->library->output, job->item->stem);
    char *output =
        stem ? bpki_format("%s%s%.*s.ck", stem, *inner ? "/" : "", (int)strlen(inner) - (*inner != '\0'), inner) : NULL;
    song_source source = source_labelled(label);
    song_reporter reporter = {.options = &job->options, .source = label};
    song_outcome outcome = {0};
    bpk_result result = !label || !output ? FAIL_MEMORY(error)
                        : archive         ? bpki_archive_select(archive, root, &source, error)
                                          : bpki_source_open(&source, output, &reporter, error);
    if (result == BPK_OK) {
        result = pack_unless_unchanged(&source, output, &reporter, &outcome, error);
    }
    bpki_report_repeats(&reporter, "");
    outcome.warning_count = reporter.warning_count;
    result = log_outcome(job, label ? label : job->item->path, outcome, result, error);
    bpki_source_close(&source);
    free(output);
    free(stem);
    free(label);
    return result;
}

static bpk_result pack_archive(item_job *job, bpk_error *error) {
    song_source archive = source_labelled(job->item->path);
    song_reporter reporter = {.options = &job->options, .source = archive.label};
    byte_buffer roots = {0};
    bpk_result result = bpki_list_archive(&archive, &reporter, error);
    uint32_t count = result == BPK_OK ? bpki_archive_songs(&archive, &roots) : 0;
    if (result == BPK_OK && count == 0) {
        bpki_report(&reporter, FINDING_FILE, "", 0, "the archive is passed over, since it holds " NO_CHART);
    }
    if (result == BPK_OK && !roots.failed) {
        bpki_report_outside_songs(&archive, buffer_cursor(&roots), &reporter);
    }
    bpki_report_repeats(&reporter, "");
    if (result == BPK_OK && count > 0) {
        result = roots.failed ? FAIL_MEMORY(error) : bpki_require_no_warnings(&reporter, error);
    }
    count = result == BPK_OK ? count : 0;
    result = log_outcome(job, archive.label,
                         (song_outcome){.status = SONG_NONE, .warning_count = reporter.warning_count}, result, error);
    byte_cursor names = buffer_cursor(&roots);
    for (uint32_t i = 0; i < count && result == BPK_OK; i++) {
        const char *root = take_text(&names);
        result = pack_song(job, &archive, root, count > 1 ? root : "", error);
    }
    bpki_buffer_free(&roots);
    bpki_source_close(&archive);
    return result;
}

static bpk_result produce(void *user, size_t index, bpk_error *error) {
    const library_job *library = user;
    item_job job = {library, &ITEMS(library->items, library_item)[index], *library->options};
    job.options.threads = library->threads_per_song;
    job.options.warn = log_warning;
    job.options.progress = poll_for_cancel;
    job.options.user = &job;
    const char *path = job.item->path;
    bpk_error failure;
    bpk_result result;
    if (job.item->kind == FOUND_UNREADABLE) {
        result = log_outcome(&job, path, (song_outcome){0},
                             FAIL_IN(&failure, path, BPK_ERROR_IO, "cannot be read: %s", strerror(job.item->cause)),
                             &failure);
    } else {
        result =
            job.item->kind == FOUND_ARCHIVE ? pack_archive(&job, &failure) : pack_song(&job, NULL, "", "", &failure);
    }
    return result == BPK_OK ? buffer_result(&job.item->log, error)
                            : FAIL_IN(error, library->root, result, "interrupted; run it again to go on");
}

static bpk_result consume(void *user, size_t index, bpk_error *error) {
    const library_job *job = user;
    const bpk_packer_options *options = job->options;
    library_item *item = &ITEMS(job->items, library_item)[index];
    for (byte_cursor log = buffer_cursor(&item->log); log.left >= sizeof(log_entry);) {
        log_entry entry;
        take_copy(&log, &entry, sizeof entry);
        const char *subject = take_text(&log), *name = take_text(&log), *message = take_text(&log);
        if (entry.is_outcome) {
            bpk_error failure;
            bpki_error_set(&failure, BPK_ERROR_SOURCE, "%s", message);
            bpki_error_locate(&failure, *name ? name : subject, 0);
            entry.outcome.source = subject;
            entry.outcome.error = entry.outcome.status == SONG_FAILED ? &failure : NULL;
            job->listener.hear(job->listener.user, &entry.outcome);
        } else if (options->warn) {
            options->warn(options->user, subject, entry.line, message);
        }
    }
    bpki_buffer_free(&item->log);
    if (options->progress && !options->progress(options->user, index + 1, ITEM_COUNT(job->items, library_item))) {
        return FAIL_IN(error, job->root, BPK_ERROR_CANCELLED, "interrupted; run it again to go on");
    }
    return BPK_OK;
}

bpk_result bpki_pack_library(const char *root, const char *output, const bpk_packer_options *options,
                             library_listener listener, bpk_error *error) {
    library_job job = {.root = root, .output = output, .options = options, .listener = listener};
    struct stat status;
    if (stat(root, &status) != 0) {
        return FAIL_IN(error, root, BPK_ERROR_IO, "cannot open: %s", strerror(errno));
    }
    bpk_result result = bpki_survey(root, (survey_visitor){.visit = list_item, .user = &job}, error);
    size_t count = ITEM_COUNT(job.items, library_item);
    if (result == BPK_OK) {
        result = job.items.failed ? FAIL_MEMORY(error)
                 : count == 0 ? FAIL_IN(error, root, BPK_ERROR_SOURCE, "no song was found: no archive, and " NO_CHART)
                              : bpki_make_folders(output, error);
    }
    if (result == BPK_OK) {
        uint32_t threads = bpki_os_thread_count(options->threads);
        job.threads_per_song = count < threads ? (uint32_t)((threads + count - 1) / count) : 1;
        result = bpki_pipeline_run(&(work_pipeline){count, threads, &job, produce, consume, NULL}, error);
    }
    for (size_t i = 0; i < count; i++) {
        library_item *item = &ITEMS(job.items, library_item)[i];
        free(item->path);
        free(item->stem);
        bpki_buffer_free(&item->log);
    }
    bpki_buffer_free(&job.items);
    bpki_table_free(&job.stems);
    return result;
}
