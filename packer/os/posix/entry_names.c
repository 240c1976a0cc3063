/* libarchive gives Unicode names in the thread's locale, or not at all, and other names as they are. */
#include "packer/os/entry_names.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <stdlib.h>

#ifdef __APPLE__
#include <xlocale.h>
#define UTF8_LOCALE "UTF-8"
#else
#define UTF8_LOCALE "C.UTF-8"
#endif

struct os_entry_names {
    locale_t utf8, previous;
};

const char *const bpki_os_archive_options = NULL;

os_entry_names *bpki_os_entry_names_begin(archive_reopener reopen, void *user) {
    (void)reopen;
    (void)user;
    os_entry_names *names = malloc(sizeof *names);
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
    free(names);
}

const char *bpki_os_entry_name(os_entry_names *names, struct archive *archive, struct archive_entry *entry) {
    (void)names;
    (void)archive;
    return archive_entry_pathname(entry);
}

bool bpki_os_turns_trail_bytes(struct archive *archive) {
    return archive_format(archive) == ARCHIVE_FORMAT_RAR;
}
