/* Proving that a library holds every file below a folder.
 *
 * The map of songs only says which files belong together. The files themselves are listed here, by no rule that packing
 * goes by, so that nothing which that passes over can pass here. */
#include "packer/input/archive_songs.h"
#include "packer/library/proof/comparer.h"
#include "packer/library/scan/archive_map.h"
#include "packer/library/song_files.h"
#include "packer/library/sources_file.h"
#include "packer/pack/options.h"
#include "packer/song/os/paths.h"
#include "packer/song/source/names.h"
#include "packer/song/source/walk.h"
#include "runtime/pack/pack.h"

#include <inttypes.h>
#include <stdlib.h>

typedef struct proving {
    bpk_packer_options options;
    mapped_disk disk;
    ARRAY(const song_site *) sites; /* one for each item, and NULL for all that lies in none */
    pack_list packs;
    lookup_table real_paths;   /* of the packs */
    uint64_t inner_pack_count; /* that lie below the root */
    digest_set held;
    bpk_proof proof;
} proving;

/* ---- An archive or a pack, which is held if it is as a whole, or if each of its files is. */

static bool is_container(const char *name) {
    return (bpki_is_archive_name(name) || bpki_is_pack_name(name)) && !bpki_is_sidecar(name);
}

static void compare_file(comparer *run, const song_source *source, const source_file *file, const char *path,
                         uint32_t depth);

static bool is_not_excluded(const source_file *file, uint32_t index, void *user) {
    (void)index;
    comparer *run = user;
    bool is_excluded = bpki_is_excluded(run->options, file->name);
    if (is_excluded) {
        bpki_note_not_held(run, "", file->name, LEFT_OUT_BY_OPTIONS);
    }
    return !is_excluded;
}

static void compare_pack(comparer *run, const source_file *entry, const char *path) {
    song_source source = empty_source(path, run->options);
    song_files files = {.source = &source, .listener = listener_of(run->options)};
    bpk_error fault;
    if (bpki_note_result(run, bpki_list_pack_at(&source, entry, &fault), path, "", &fault)) {
        bpki_source_filter(&source, is_not_excluded, run);
        for (uint32_t i = 0; i < source_count(&source); i++) {
            /* One that fails here fails again, and is named then. */
            file_facts *facts = bpki_facts_of(&files, i);
            if (facts) {
                facts->has_digest =
                    bpki_digest_packed_file(source.pack, source_at(&source, i)->packed, &facts->digest, NULL) == BPK_OK;
            }
        }
        bpki_compare_song(run, &files);
        for (uint32_t i = 0; i < source.pack->reader->index.entry_count; i++) {
            file_digest digest;
            if (bpki_digest_foreign_chunk(source.pack, i, &digest)) {
                bpki_compare_digest(run, path, source.pack->reader->index.entries[i].chunk.name, &digest);
            }
        }
    }
    bpki_song_files_close(&files);
    bpki_source_close(&source);
}

/* Copies share an entry, and with it these. */
typedef struct entry_digest {
    file_digest digest;
    bool is_read, is_in_song;
} entry_digest;

typedef struct archive_comparison {
    mapped_archive mapped;
    song_reporter reporter;
    entry_digest *entries; /* by number */
} archive_comparison;

static void read_entry(comparer *run, archive_comparison *job, uint32_t index) {
    song_archive *archive = &job->mapped.archive;
    const source_file *file = source_at(&archive->entries, index);
    entry_digest *entry = &job->entries[file->entry];
    bpk_error fault;
    if (!is_container(file->name) && !entry->is_read) {
        running_digest running = digest_start();
        bpk_result result = bpki_archive_send(archive, file, digest_sink(&running), &job->reporter, &fault);
        digest_finish(&running, entry->digest.bytes);
        entry->is_read = bpki_note_result(run, result, archive->entries.label, file->name, &fault);
    } else if (is_container(file->name)) {
        char *path = bpki_disk_join(archive->entries.label, file->name);
        song_source holder = empty_source(path, run->options);
        bpk_result result =
            path ? bpki_archive_fetch_one(archive, index, &holder, &job->reporter, &fault) : FAIL_MEMORY(&fault);
        if (bpki_note_result(run, result, archive->entries.label, file->name, &fault)) {
            compare_file(run, &holder, source_at(&holder, 0), path, job->mapped.depth + 1);
        }
        bpki_source_close(&holder);
        free(path);
    }
}

static bool was_read(const source_file *file, uint32_t index, void *entries) {
    (void)index;
    return ((const entry_digest *)entries)[file->entry].is_read;
}

/* The song's names are decoded as packing does it, for which only its charts have to be expanded. */
static void compare_archived_song(comparer *run, archive_comparison *job, const song_site *site) {
    song_archive *archive = &job->mapped.archive;
    char *folder = bpki_copy_start(site->name, strlen(site->name) - (*site->name != '\0'));
    char *label = folder ? bpki_disk_join(archive->entries.label, folder) : NULL;
    song_source source = empty_source(label, run->options);
    source.lasting_archive = archive;
    song_files files = {.source = &source, .listener = listener_of(run->options)};
    song_reporter silent = {.listener = files.listener, .source = archive->entries.label, .muted = true};
    bpk_error fault;
    bpk_result result =
        label ? bpki_take_archived_song(archive, site->name, bpki_bounds_of(site), &source, &silent, &fault)
              : FAIL_MEMORY(&fault);
    if (bpki_note_result(run, result, archive->entries.label, site->name, &fault)) {
        bpki_source_filter(&source, was_read, job->entries);
        for (uint32_t i = 0; i < source_count(&source); i++) {
            entry_digest *entry = &job->entries[source_at(&source, i)->entry];
            file_facts *facts = bpki_facts_of(&files, i);
            if (facts) {
                *facts = (file_facts){.digest = entry->digest, .has_digest = true};
            }
            entry->is_in_song = true;
        }
        bpki_compare_song(run, &files);
    }
    bpki_song_files_close(&files);
    bpki_source_close(&source);
    free(label);
    free(folder);
}

/* A song that another takes all of is proved with that. */
static bool is_own_song(const song_map *map, const song_site *site) {
    return takes_site(map, site) && !is_covered(site);
}

static void compare_entries(comparer *run, archive_comparison *job, const uint32_t *order) {
    song_source *entries = &job->mapped.archive.entries;
    for (uint32_t i = 0; i < source_count(entries) && goes_on(run); i++) {
        if (is_not_excluded(source_at(entries, order[i]), order[i], run)) {
            read_entry(run, job, order[i]);
        }
    }
    const song_map *map = &job->mapped.map;
    if (site_count(map) > 1) {
        /* In one pass. A chart that fails here fails again with its song. */
        (void)bpki_archive_fetch(&job->mapped.archive, entries, bpki_is_chart_name, &job->reporter, NULL);
    }
    for (uint32_t i = 0; i < site_count(map) && goes_on(run); i++) {
        if (site_at(map, i)->kind == SITE_CHART_FOLDER && is_own_song(map, site_at(map, i))) {
            compare_archived_song(run, job, site_at(map, i));
        }
    }
    for (uint32_t i = 0; i < source_count(entries) && goes_on(run); i++) {
        const source_file *file = source_at(entries, i);
        const entry_digest *entry = &job->entries[file->entry];
        if (entry->is_read && !entry->is_in_song) {
            bpki_compare_digest(run, entries->label, file->name, &entry->digest);
        }
    }
}

static void compare_archive(comparer *run, const source_file *entry, const char *path, uint32_t depth) {
    archive_comparison job = {
        .reporter = {.listener = listener_of(run->options), .source = path, .muted = true, .accounts = true}};
    const song_source *entries = &job.mapped.archive.entries;
    bpk_error fault;
    bpk_result result = bpki_map_archive(&job.mapped, (archive_place){.label = path, .entry = entry}, depth, MAP_ALL,
                                         run->options, &job.reporter, &fault);
    if (bpki_note_result(run, result, path, "", &fault) && source_count(entries) > 0) {
        uint32_t *order = bpki_order_by_entry(entries, &run->stop);
        job.entries =
            order ? bpki_allocate_zeroed(NULL, source_at(entries, order[source_count(entries) - 1])->entry + 1ull,
                                         sizeof *job.entries, &run->stop)
                  : NULL;
        if (job.entries) {
            compare_entries(run, &job, order);
        }
        free(job.entries);
        free(order);
    }
    bpki_mapped_archive_close(&job.mapped);
}

static void compare_file(comparer *run, const song_source *source, const source_file *file, const char *path,
                         uint32_t depth) {
    song_reporter watcher = {.listener = listener_of(run->options), .source = path};
    file_digest digest;
    bpk_error fault;
    if (!bpki_note_result(run, bpki_digest_file(source, file, &watcher, &digest, &fault), path, "", &fault)) {
        return;
    }
    const source_file *entry = file->path ? NULL : file;
    if (!is_container(path) || bpki_has_digest(run->held, &digest)) {
        bpki_compare_digest(run, path, "", &digest);
    } else if (bpki_is_pack_name(path)) {
        compare_pack(run, entry, path);
    } else {
        compare_archive(run, entry, path, depth);
    }
}

/* ---- The disk. */

typedef struct disk_comparison {
    const proving *whole;
    comparer *run;
    const song_site *site;
    song_source song; /* with the path of the walk's root for its label */
    char *unseen;     /* the name that the walk has come to, until it visits that */
} disk_comparison;

/* The walk turns back at a folder that it takes for one that it is in. Only a link can really be that. */
static void account_for_unseen(disk_comparison *job) {
    char *path = job->unseen ? bpki_disk_join(job->song.label, job->unseen) : NULL;
    os_status status;
    if (job->unseen && (!path || bpki_os_link_status(path, &status) != 0 || status.kind != OS_LINK)) {
        bpki_note_not_held(job->run, job->song.label, job->unseen,
                           "the disk takes this folder for one above it, so it was not read");
    }
    free(path);
    free(job->unseen);
    job->unseen = NULL;
}

static bool is_for_this_item(void *user, const char *name) {
    disk_comparison *job = user;
    account_for_unseen(job);
    if (job->site ? is_foreign(bpki_bounds_of(job->site), name) : bpki_map_takes_all_of(&job->whole->disk.map, name)) {
        return false;
    }
    job->unseen = bpki_copy_text(name);
    job->run->log->failed |= !job->unseen;
    return true;
}

static bool is_of_the_library(const proving *job, const char *path) {
    char *real;
    if (!bpki_is_pack_name(path) || bpki_os_real_path(path, &real) != 0) {
        return bpki_is_sources_file(path);
    }
    bool is_listed = bpki_table_find(&job->real_paths, real, strlen(real)) != NOT_IN_TABLE;
    free(real);
    return is_listed;
}

static void take_file(disk_comparison *job, const walk_entry *entry) {
    source_file file = bpki_disk_file(bpki_copy_text(entry->path), &entry->status);
    if (job->site && *entry->name && !is_container(entry->name)) {
        file.disk_name = file.path ? bpki_copy_text(entry->name) : NULL;
        (void)bpki_source_add(&job->song, file, &job->run->stop);
        return;
    }
    if (file.path) {
        compare_file(job->run, &job->song, &file, entry->path, 1);
    }
    job->run->log->failed |= !file.path;
    free(file.path);
}

static bool is_excluded_entry(const disk_comparison *job, const walk_entry *entry) {
    char *name = bpki_format("%s%s", job->site ? job->site->name : "", entry->name);
    bool is_excluded = name && *name && entry->status.kind != OS_FOLDER && bpki_is_excluded(job->run->options, name);
    free(name);
    return is_excluded;
}

static walk_step compare_entry(void *user, const walk_entry *entry) {
    disk_comparison *job = user;
    comparer *run = job->run;
    free(job->unseen);
    job->unseen = NULL;
    if (!job->site && entry->status.kind != OS_FOLDER && bpki_site_of(&job->whole->disk.map, entry->name)) {
        return WALK_ON;
    }
    if (is_excluded_entry(job, entry)) {
        bpki_note_not_held(run, entry->path, "", LEFT_OUT_BY_OPTIONS);
    } else if (entry->refusal || is_unreadable(entry)) {
        bpki_note_not_held(run, entry->path, "", entry->refusal ? entry->refusal : bpki_os_message(entry->failure));
    } else if (entry->status.kind == OS_DEVICE) {
        bpki_note_not_held(run, entry->path, "", "it is not a regular file");
    } else if (entry->status.kind == OS_FILE && !is_of_the_library(job->whole, entry->path)) {
        take_file(job, entry);
    }
    return goes_on(run) ? WALK_ON : WALK_STOP;
}

static void compare_site(const proving *whole, comparer *run, const song_site *site, const char *path) {
    disk_comparison job = {.whole = whole, .run = run, .site = site, .song = empty_source(path, run->options)};
    job.song.is_tree = true;
    (void)bpki_walk(
        path,
        (folder_walker){.wants = is_for_this_item, .visit = compare_entry, .user = &job, .is_in_song = site != NULL},
        &run->stop);
    account_for_unseen(&job);
    song_files files = {.source = &job.song, .listener = listener_of(run->options)};
    song_reporter silent = {.source = path, .muted = true};
    bpk_error fault;
    if (goes_on(run) && bpki_note_result(run, bpki_decode_names(&job.song, &fault), path, "", &fault) &&
        bpki_note_result(run, bpki_make_names_unique(&job.song, &silent, &fault), path, "", &fault)) {
        bpki_compare_song(run, &files);
    }
    bpki_song_files_close(&files);
    bpki_source_close(&job.song);
}

static bpk_result compare_item(void *user, size_t item, const bpk_packer_options *options, byte_buffer *log,
                               bpk_error *error) {
    const proving *job = user;
    const song_site *site = job->sites.items[item];
    char *path = bpki_path_of_site(&job->disk, site ? site->name : "");
    if (!path) {
        return FAIL_MEMORY(error);
    }
    comparer run = {.held = &job->held, .options = options, .log = log};
    compare_site(job, &run, site, path);
    bpki_log_ending(log, &(song_ending){.source = path, .result = cursor_over(&run.held_count, sizeof run.held_count)});
    free(path);
    return goes_on(&run) ? BPK_OK : FAIL_IN(error, run.stop.name, run.stop.result, "%s", run.stop.message);
}

static void count_not_held(void *user, const bpk_finding *finding) {
    proving *job = user;
    if (finding->kind == BPK_FINDING_LEFT_OUT && strcmp(finding->message, LEFT_OUT_BY_OPTIONS) == 0) {
        job->proof.excluded_count++;
    } else if (finding->kind == BPK_FINDING_LEFT_OUT) {
        job->proof.missing_count++;
        bpki_tell_finding(&job->options, finding);
    }
}

static void count_held(void *job, const song_ending *ending) {
    uint64_t count;
    memcpy(&count, ending->result.at, sizeof count);
    ((proving *)job)->proof.held_count += count;
}

/* ---- The whole. */

static bpk_result locate_packs(proving *job, const char *root, bpk_error *error) {
    char *real_root, *real;
    os_error failure = bpki_os_real_path(root, &real_root);
    if (failure) {
        return FAIL_TO_OPEN(error, root, failure);
    }
    for (size_t i = 0; i < pack_count(&job->packs); i++) {
        if (bpki_os_real_path(pack_at(&job->packs, i), &real) == 0) {
            job->inner_pack_count += bpki_lies_below(real, real_root);
            table_add_is_new(&job->real_paths, real);
            free(real);
        }
    }
    free(real_root);
    return job->real_paths.failed ? FAIL_MEMORY(error) : BPK_OK;
}

static bpk_result list_items(proving *job, const char *root, bpk_error *error) {
    bpk_result result = bpki_map_disk(&job->disk, root, MAP_ALL, &job->options, error);
    const song_map *map = &job->disk.map;
    for (uint32_t i = 0; i < site_count(map) && result == BPK_OK; i++) {
        if (is_own_song(map, site_at(map, i))) {
            ARRAY_ADD(job->sites, site_at(map, i));
        }
    }
    if (result == BPK_OK && !bpki_map_takes_all_of(map, "")) {
        ARRAY_ADD(job->sites, NULL);
    }
    return job->sites.failed ? FAIL_MEMORY(error) : result;
}

static bpk_result pass_verdict(const proving *job, const char *root, bpk_error *error) {
    uint64_t missing = job->proof.missing_count;
    if (missing > 0) {
        return FAIL_IN(error, root, BPK_ERROR_NOT_FOUND, "%" PRIu64 " file%s in no pack", missing,
                       missing == 1 ? " is" : "s are");
    }
    if (job->packs.fault_count > 0) {
        return FAIL_IN(error, root, BPK_ERROR_CORRUPT, "part of the library is damaged or cannot be read");
    }
    if (job->inner_pack_count > 0) {
        return FAIL_IN(error, root, BPK_ERROR_ARGUMENT, "its files are all held, but packs lie inside it");
    }
    return BPK_OK;
}

static bpk_result prove(proving *job, const char *root, bpk_error *error) {
    bpk_result result = locate_packs(job, root, error);
    if (result != BPK_OK) {
        return result;
    }
    result = list_items(job, root, error);
    if (result != BPK_OK) {
        return result;
    }
    result = bpki_restore_digests(&job->held, &job->packs, job->sites.count, &job->options, error);
    if (result != BPK_OK) {
        return result;
    }
    logged_work work = {.options = &job->options,
                        .subject = root,
                        .count = job->sites.count,
                        .count_before = pack_count(&job->packs),
                        .work_on = compare_item,
                        .hear = count_not_held,
                        .ended = count_held,
                        .user = job};
    result = bpki_work_with_logs(&work, error);
    return result == BPK_OK ? pass_verdict(job, root, error) : result;
}

bpk_result bpk_packer_verify_against(const char *const *libraries, size_t library_count, const char *root,
                                     const bpk_packer_options *options, bpk_proof *proof, bpk_error *error) {
    proving job = {.packs = {.library = root}};
    bpk_result result = bpki_take_options(&job.options, options, 0, error);
    job.options.flags |= BPK_PACKER_HIDDEN;
    for (size_t i = 0; i < library_count && result == BPK_OK; i++) {
        result = bpki_list_packs(&job.packs, libraries[i], &job.options, error);
    }
    result = result == BPK_OK ? prove(&job, root, error) : result;
    if (proof) {
        job.proof.struct_size = proof->struct_size;
        bool is_shorter = proof->struct_size > 0 && proof->struct_size < sizeof *proof;
        memcpy(proof, &job.proof, is_shorter ? proof->struct_size : sizeof *proof);
    }
    bpki_map_free(&job.disk.map);
    ARRAY_FREE(job.sites);
    bpki_pack_list_free(&job.packs);
    bpki_table_free(&job.real_paths);
    bpki_digest_set_free(&job.held);
    return result;
}
