/* The names of an archive's entries, which libarchive gives in another way on each system. */
#ifndef BPKI_OS_ENTRY_NAMES_H
#define BPKI_OS_ENTRY_NAMES_H

#include <stdbool.h>

struct archive;
struct archive_entry;

typedef struct os_entry_names os_entry_names;

/* Opens the same archive once more from its start, with these options of libarchive's. Returns NULL on failure. */
typedef struct archive *(*archive_reopener)(void *user, const char *options);

/* The options to open the archive with, or NULL. */
extern const char *const bpki_os_archive_options;

/* Goes around all the reading of one open archive, on one thread; or around the writing of one, which needs no
 * `reopen`. Returns NULL for lack of memory. */
os_entry_names *bpki_os_entry_names_begin(archive_reopener reopen, void *user);
void bpki_os_entry_names_end(os_entry_names *names);

/* To be called once for each entry, in order. Gives UTF-8 if the archive says that the name is Unicode, else its very
 * bytes, and NULL if it cannot be read, with ENOMEM in errno if that is why. The text lasts until the next entry. */
const char *bpki_os_entry_name(os_entry_names *names, struct archive *archive, struct archive_entry *entry);

/* False if the locale that they need could not be loaded. A name that cannot be read is then no fault of the archive.
 */
bool bpki_os_reads_unicode_names(const os_entry_names *names);

/* Whether libarchive turns each 0x5C in a name of this archive into '/', even the second half of a character. */
bool bpki_os_turns_trail_bytes(struct archive *archive);

/* Gives an entry that is to be written its UTF-8 name. Returns false for lack of memory. */
bool bpki_os_name_entry(struct archive_entry *entry, const char *name);

#endif
