/* Whether the charts that lie directly in a folder find their sounds in it. */
#ifndef BPKI_FOLDER_VERDICT_H
#define BPKI_FOLDER_VERDICT_H

#include "packer/song/base/table.h"
#include "packer/song/source/source.h"

/* The chart that fares best speaks for the folder, since players drop other songs' charts into it. */
typedef struct folder_verdict {
    bool finds_any, finds_most;
    lookup_table named_folders; /* the keys of the subfolders that the charts name files in; to be freed */
    bool names_foreign_folder;  /* one of them is not ASCII */
} folder_verdict;

/* Adds to the verdict. `folder` lists the files by their names in it. A chart that cannot be read finds nothing. */
bpk_result bpki_judge_folder(const song_source *folder, folder_verdict *verdict, bpk_error *error);

/* Whether the charts may name a file in the subfolder with the first `length` bytes of `name` for its name. */
bool bpki_names_files_in(const folder_verdict *verdict, const char *name, size_t length);

#endif
