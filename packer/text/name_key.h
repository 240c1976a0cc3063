/* The forms in which names are compared. Both take UTF-8, and give malloc's memory or NULL. */
#ifndef BPKI_NAME_KEY_H
#define BPKI_NAME_KEY_H

char *bpki_name_nfc(const char *name);

/* The same for all names that Windows, or a chart, takes for one file. */
char *bpki_name_key(const char *name);

#endif
