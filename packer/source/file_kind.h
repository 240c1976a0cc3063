/* What a file's name says that it is. Case makes no difference. */
#ifndef BPKI_FILE_KIND_H
#define BPKI_FILE_KIND_H

#include <stdbool.h>

#define NO_CHART "no chart (.bms, .bme, .bml, .pms or .bmson)"
#define OUTSIDE_SONGS "it lies in no song's folder"

/* Lists of extensions, in the order in which a missing file is looked for under them. Each ends with NULL. */
extern const char *const bpki_sound_extensions[], *const bpki_image_extensions[], *const bpki_video_extensions[];

/* macOS writes "._name" beside each file on foreign disks and in archives. */
bool bpki_is_sidecar(const char *path);
bool bpki_is_chart_name(const char *path);
bool bpki_is_pack_name(const char *path);

#endif
