/* Finding the songs in an expanded archive. A song is the topmost folder that directly holds a chart. */
#include "packer/base/table.h"
#include "packer/selection.h"
#include "packer/source/source.h"
#include "packer/source/survey.h"
#include "packer/text/names.h"

#include <fcntl.h>

static size_t folder_length(const char *name) {
    return (size_t)(bpki_base_name(name) - name);
}

/* Whether one of `folders` is a start of the name that is shorter than `limit`. */
static bool lies_below(const lookup_table *folders, const char *name, size_t limit) {
    for (size_t length = 0; length < limit; length++) {
        if ((length == 0 || name[length - 1] == '/') && bpki_table_find(folders, name, length) != NOT_IN_TABLE) {
            return true;
        }
    }
    return false;
}

uint32_t bpki_archive_songs(const song_source *archive, byte_buffer *roots) {
    lookup_table folders = {0};
    for (uint32_t i = 0; i < source_count(archive); i++) {
        const char *name = source_at(archive, i)->name;
        if (bpki_is_chart_name(name)) {
            bpki_table_add(&folders, name, folder_length(name), i);
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < source_count(archive); i++) {
        const char *name = source_at(archive, i)->name;
        if (bpki_table_find(&folders, name, folder_length(name)) == i &&
            !lies_below(&folders, name, folder_length(name))) {
            put_bytes(roots, name, folder_length(name));
            put_u8(roots, 0);
            count++;
        }
    }
    roots->failed |= folders.failed;
    bpki_table_free(&folders);
    return count;
}

void bpki_report_outside_songs(const song_source *archive, byte_cursor roots, song_reporter *reporter) {
    lookup_table folders = {0};
    while (roots.left > 0) {
        table_add_is_new(&folders, take_text(&roots));
    }
    for (uint32_t i = 0; i < source_count(archive) && folders.count > 0; i++) {
        const char *name = source_at(archive, i)->name;
        if (!lies_below(&folders, name, strlen(name)) && !bpki_is_sidecar(name) &&
            !bpki_is_excluded(reporter->options, name)) {
            bpki_report(reporter, FINDING_FILE, name, 0, "lies outside the song's folder, so it is left out");
        }
    }
    bpki_table_free(&folders);
}

bpk_result bpki_archive_select(const song_source *archive, const char *root, song_source *song, bpk_error *error) {
    song->spool = song->spool >= 0 ? song->spool : fcntl(archive->spool, F_DUPFD_CLOEXEC, 0);
    bpk_result result =
        song->spool >= 0 ? BPK_OK : FAIL_IN(error, archive->label, BPK_ERROR_IO, "too many files are open");
    size_t root_length = strlen(root);
    for (uint32_t i = 0; i < source_count(archive) && result == BPK_OK; i++) {
        source_file file = *source_at(archive, i);
        if (strncmp(file.name, root, root_length) == 0) {
            /* An archive's names unpack decoded, as an archiver would extract them. */
            file.name = strdup(file.name + root_length);
            file.disk_name = file.name ? strdup(file.name) : NULL;
            result = bpki_source_add(song, file, error);
        }
    }
    return result;
}

bpk_result bpki_list_archived_song(song_source *source, const char *path, song_reporter *reporter, bpk_error *error) {
    song_source archive = source_labelled(path);
    archive.spool = source->spool;
    byte_buffer roots = {0};
    const char *subject = reporter->source;
    reporter->source = path;
    bpk_result result = bpki_list_archive(&archive, reporter, error);
    source->spool = archive.spool;
    uint32_t song_count = result == BPK_OK ? bpki_archive_songs(&archive, &roots) : 0;
    if (roots.failed) {
        result = FAIL_MEMORY(error);
    } else if (result == BPK_OK && song_count == 0) {
        result = FAIL_IN(error, path, BPK_ERROR_SOURCE, "the archive holds " NO_CHART);
    } else if (song_count > 1) {
        result = FAIL_IN(error, path, BPK_ERROR_SOURCE, "the archive holds %u songs: %s", song_count,
                         source->is_addition ? "extract it first" : "use --recursive to pack each");
    } else if (song_count == 1) {
        bpki_report_outside_songs(&archive, buffer_cursor(&roots), reporter);
        result = bpki_archive_select(&archive, (const char *)roots.data, source, error);
    }
    reporter->source = subject;
    bpki_buffer_free(&roots);
    archive.spool = -1;
    bpki_source_close(&archive);
    return result;
}
