/* On Windows libarchive turns every name into UTF-16, and does not say whether the archive had it in Unicode. Read as
 * Latin-1, a legacy name keeps its bytes, one to a character, but so looks like a French one. A second reader of the
 * headers, under another code page, tells the two apart: only a Unicode name is the same to both. */
#include "packer/os/entry_names.h"

#include "packer/song/os/windows/system.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

/* Cyrillic: it has every byte, and its letters are none of Latin-1's. */
#define WITNESS_OPTIONS "hdrcharset=CP866"

const char *const bpki_os_archive_options = "hdrcharset=CP28591";

struct os_entry_names {
    archive_reopener reopen;
    void *user;
    struct archive *witness; /* opened when it is first needed */
    struct archive_entry *witness_entry;
    uint64_t entry_count, witness_count; /* that each reader has passed */
    char *name;
};

os_entry_names *bpki_os_entry_names_begin(archive_reopener reopen, void *user) {
    os_entry_names *names = malloc(sizeof *names);
    if (names) {
        *names = (os_entry_names){.reopen = reopen, .user = user};
    }
    return names;
}

void bpki_os_entry_names_end(os_entry_names *names) {
    archive_read_free(names->witness);
    free(names->name);
    free(names);
}

bool bpki_os_reads_unicode_names(const os_entry_names *names) {
    (void)names;
    return true;
}

bool bpki_os_turns_trail_bytes(struct archive *archive) {
    int format = archive_format(archive);
    return format == ARCHIVE_FORMAT_RAR || format == ARCHIVE_FORMAT_ZIP || format == ARCHIVE_FORMAT_LHA;
}

static bool could_be_legacy(struct archive *archive, const wchar_t *name) {
    wchar_t all_bits = 0;
    for (; *name; name++) {
        all_bits |= *name;
    }
    bool has_legacy_names = archive_format(archive) != ARCHIVE_FORMAT_7ZIP;
    return has_legacy_names && all_bits >= 0x80 && all_bits <= 0xFF;
}

/* The current entry's name as the second reader has it, or NULL. */
static const wchar_t *ask_witness(os_entry_names *names) {
    if (!names->witness) {
        names->witness = names->reopen(names->user, WITNESS_OPTIONS);
    }
    for (; names->witness_count < names->entry_count; names->witness_count++) {
        if (!names->witness || archive_read_next_header(names->witness, &names->witness_entry) < ARCHIVE_WARN) {
            return NULL;
        }
    }
    return archive_entry_pathname_w(names->witness_entry);
}

static char *narrow_to_bytes(const wchar_t *name) {
    size_t size = wcslen(name) + 1;
    char *bytes = malloc(size);
    for (size_t i = 0; bytes && i < size; i++) {
        bytes[i] = (char)name[i];
    }
    return bytes;
}

static char *copy_name(os_entry_names *names, struct archive *archive, const wchar_t *name) {
    if (!could_be_legacy(archive, name)) {
        return bpki_windows_utf8(name);
    }
    const wchar_t *witnessed = ask_witness(names);
    if (!witnessed) {
        return NULL;
    }
    return wcscmp(name, witnessed) == 0 ? bpki_windows_utf8(name) : narrow_to_bytes(name);
}

const char *bpki_os_entry_name(os_entry_names *names, struct archive *archive, struct archive_entry *entry) {
    /* This one reader keeps its names in UTF-8, and fails to widen them. */
    if (archive_format(archive) == ARCHIVE_FORMAT_RAR_V5) {
        return archive_entry_pathname_utf8(entry);
    }
    names->entry_count++;
    const wchar_t *name = archive_entry_pathname_w(entry);
    free(names->name);
    names->name = name ? copy_name(names, archive, name) : NULL;
    return names->name;
}

/* Any but a wide name would have to pass through the system's code page. */
bool bpki_os_name_entry(struct archive_entry *entry, const char *name) {
    wchar_t *wide = bpki_os_wide_text(name);
    if (!wide) {
        return false;
    }
    archive_entry_copy_pathname_w(entry, wide);
    free(wide);
    return true;
}
