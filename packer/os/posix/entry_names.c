/* libarchive gives Unicode names in the thread's locale, or not at all, and other names as they are. An lzh is
 * the exception: its names must convert to Unicode, so they are read as Latin-1, which keeps their bytes. */
#include "packer/os/entry_names.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>
#include <wchar.h>

#ifdef __APPLE__
#include <xlocale.h>

#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

struct os_entry_names {
    locale_t utf8, previous;
    char *name;
};

const char *const bpki_os_archive_options = "lha:hdrcharset=ISO-8859-1";

os_entry_names *bpki_os_entry_names_begin(archive_reopener reopen, void *user) {
    (void)reopen;
    (void)user;
    os_entry_names *names = calloc(1, sizeof *names);
    if (names) {
        names->utf8 = newlocale(LC_CTYPE_MASK, UTF8_LOCALE, (locale_t)0);
        names->previous = uselocale(names->utf8);
    }
    return names;
}

void bpki_os_entry_names_end(os_entry_names *names) {
    uselocale(names->previous);
    if (names->utf8) {
        freelocale(names->utf8);
    }
    free(names->name);
    free(names);
}

bool bpki_os_reads_unicode_names(const os_entry_names *names) {
    return names->utf8 != (locale_t)0;
}

/* Only a name that is stored in Unicode can have a character past Latin-1. */
static bool is_latin1(const wchar_t *name) {
    while (*name && *name <= 0xFF) {
        name++;
    }
    return !*name;
}

const char *bpki_os_entry_name(os_entry_names *names, struct archive *archive, struct archive_entry *entry) {
    const wchar_t *wide = archive_format(archive) == ARCHIVE_FORMAT_LHA ? archive_entry_pathname_w(entry) : NULL;
    if (!wide || !is_latin1(wide)) {
        return archive_entry_pathname(entry);
    }
    size_t size = wcslen(wide) + 1;
    free(names->name);
    names->name = malloc(size);
    for (size_t i = 0; names->name && i < size; i++) {
        names->name[i] = (char)wide[i];
    }
    return names->name;
}

bool bpki_os_turns_trail_bytes(struct archive *archive) {
    return archive_format(archive) == ARCHIVE_FORMAT_RAR || archive_format(archive) == ARCHIVE_FORMAT_LHA;
}

bool bpki_os_name_entry(struct archive_entry *entry, const char *name) {
    archive_entry_set_pathname_utf8(entry, name);
    return true;
}
