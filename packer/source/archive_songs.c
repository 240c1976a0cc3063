#include "packer/source/archive_songs.h"

#include "packer/base/path.h"
#include "packer/source/archive.h"
#include "packer/source/exclusion.h"
#include "packer/source/file_kind.h"
#include "packer/source/songs.h"

static bool lies_in(const char *name, const char *root) {
    return strncmp(name, root, strlen(root)) == 0;
}

bpk_result bpki_find_archive_songs(const song_source *archive, song_roots *roots, bpk_error *error) {
    song_finder finder = {0};
    for (uint32_t i = 0; i < source_count(archive); i++) {
        bpki_songs_note_file(&finder, source_at(archive, i)->name);
    }
    /* The files are sorted, so those of one song stand together. */
    size_t latest_root = 0;
    for (uint32_t i = 0; i < source_count(archive) && !roots->folders.failed; i++) {
        const char *name = source_at(archive, i)->name;
        bool is_known = roots->count > 0 && lies_in(name, (const char *)roots->folders.data + latest_root);
        size_t root_length;
        if (!is_known && bpki_songs_find(&finder, name, &root_length)) {
            latest_root = roots->folders.size;
            put_bytes(&roots->folders, name, root_length);
            put_u8(&roots->folders, 0);
            roots->count++;
        }
    }
    bpk_result result = bpki_songs_close(&finder, error);
    return result == BPK_OK ? buffer_result(&roots->folders, error) : result;
}

void bpki_report_outside_songs(const song_source *archive, const song_roots *roots, song_reporter *reporter) {
    if (roots->count == 0) {
        return;
    }
    /* The roots are in the order of the files. */
    byte_cursor later_roots = buffer_cursor(&roots->folders);
    const char *root = take_text(&later_roots);
    for (uint32_t i = 0; i < source_count(archive); i++) {
        const char *name = source_at(archive, i)->name;
        if (later_roots.left > 0 && lies_in(name, (const char *)later_roots.at)) {
            root = take_text(&later_roots);
        }
        if (!lies_in(name, root) && !bpki_is_sidecar(name) && !bpki_is_excluded(archive->options, name)) {
            bpki_report(reporter, BPK_FINDING_ODD_FILE, name, 0, "lies outside the song's folder, so it is left out");
        }
    }
}

bpk_result bpki_select_archive_song(const song_source *archive, const char *root, song_source *song, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (uint32_t i = 0; i < source_count(archive) && result == BPK_OK; i++) {
        source_file file = *source_at(archive, i);
        if (lies_in(file.name, root)) {
            /* An archive's names unpack decoded, as an archiver would extract them. */
            file.name = bpki_copy_text(file.name + strlen(root));
            file.disk_name = file.name ? bpki_copy_text(file.name) : NULL;
            result = bpki_source_add(song, file, error);
        }
    }
    return result;
}

static bpk_result select_only_song(const song_source *archive, song_source *song, song_reporter *reporter,
                                   bpk_error *error) {
    song_roots roots = {0};
    bpk_result result = bpki_find_archive_songs(archive, &roots, error);
    if (result == BPK_OK && roots.count == 0) {
        result = FAIL_IN(error, archive->label, BPK_ERROR_SOURCE, "the archive holds " NO_CHART);
    } else if (result == BPK_OK && roots.count > 1) {
        result = FAIL_IN(error, archive->label, BPK_ERROR_SOURCE, "the archive holds %u songs: %s", roots.count,
                         song->is_addition ? "extract it first" : "use --recursive to pack each");
    } else if (result == BPK_OK) {
        bpki_report_outside_songs(archive, &roots, reporter);
        result = bpki_select_archive_song(archive, (const char *)roots.folders.data, song, error);
    }
    bpki_buffer_free(&roots.folders);
    return result;
}

bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error) {
    /* The song's spool is lent to the archive, so that its files outlive that. */
    song_source archive = empty_source(path, source->options);
    archive.spool = source->spool;
    const char *subject = reporter->source;
    reporter->source = path;
    bpk_result result = bpki_list_archive(&archive, reporter, error);
    if (result == BPK_OK) {
        result = select_only_song(&archive, source, reporter, error);
    }
    reporter->source = subject;
    source->spool = archive.spool;
    archive.spool = NULL;
    bpki_source_close(&archive);
    return result;
}
