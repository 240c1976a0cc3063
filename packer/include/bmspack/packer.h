/* Makes, checks and unpacks packs from a program, as the bmspack command does. export.h gets single things out of one,
 * and library.h works on many.
 *
 * Calls on different outputs may run at once. Every callback is called on the calling thread only. A pack is written
 * out of sight, opened as a game would open it, and only then given its name, so after a failure the output is as it
 * was. An error's `name` is the path at fault. */
#ifndef BMSPACK_PACKER_H
#define BMSPACK_PACKER_H

#include <bmspack/finding.h>
#include <bmspack/pack.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One set of options serves every call, and each uses the fields that bear on it. */
typedef struct bpk_packer_options {
    size_t struct_size;
    uint32_t flags;   /* BPK_PACKER_... */
    uint32_t threads; /* default: one for each core */

    /* How a song is read. */
    const char *encoding;       /* of the charts and of names that are not UTF-8, as iconv calls it; default: detect */
    const char *const *exclude; /* globs of the files to leave out */
    size_t exclude_count;

    /* How a new pack is made. A pack that is added to or removed from keeps its own. */
    bpk_profile profile;
    bpk_layout layout;

    /* Who listens. Either callback may be NULL. */
    void (*hear)(void *user, const bpk_finding *finding);
    /* Return false to cancel. Both numbers are 0 while the total is not known. */
    bool (*progress)(void *user, uint64_t bytes_done, uint64_t bytes_total);
    void *user;
} bpk_packer_options;

/* How a song is read and packed. Every call takes these flags. */
#define BPK_PACKER_STRICT 1u     /* a warning fails the call with BPK_ERROR_SOURCE, and no pack is written */
#define BPK_PACKER_USED_ONLY 2u  /* leaves out the files that no chart names */
#define BPK_PACKER_HIDDEN 2048u  /* takes in the hidden files and folders that no chart names */
#define BPK_PACKER_LOUDNESS 16u  /* measures each chart's loudness; a build without libebur128 refuses it */
#define BPK_PACKER_NO_BACKUP 32u /* keeps nothing in a pack's history; see history.h */

/* Each of the others is for the calls named above it. Any other call fails on it with BPK_ERROR_ARGUMENT, as all do on
 * a flag that they do not know. */

/* bpk_packer_add(), bpk_packer_unpack(), bpk_library_add() and bpk_library_unpack() */
#define BPK_PACKER_OVERWRITE 4u /* replaces the files that are in the way */
/* bpk_packer_add(), bpk_packer_remove() and bpk_library_add() */
#define BPK_PACKER_DRY_RUN 256u /* looks for what would stop the call, and writes nothing */
/* bpk_packer_unpack() and bpk_library_unpack() */
#define BPK_PACKER_ZIP 512u /* writes a zip file with UTF-8 names, in place of a folder */
/* bpk_packer_verify() */
#define BPK_PACKER_DECODE 8u   /* also builds every chart, and decodes what was stored as a sound or an image */
#define BPK_PACKER_RESTORE 64u /* also rebuilds every file, without comparing it; an instant pack fails */
/* bpk_packer_pack_library() */
#define BPK_PACKER_QUICK 128u   /* skips, unread, a song whose names, sizes and dates are as last time */
#define BPK_PACKER_REPACK 1024u /* packs unchanged songs too, even under BPK_PACKER_QUICK */

/* Whether this system can read text in `encoding`, so that the options may name it. */
BPK_API bool bpk_packer_knows_encoding(const char *encoding);

/* Gives BPK_OK if the file at `path` is a pack, even one that is damaged or too new to open. Ask before you write over
 * a file. Fails with BPK_ERROR_NOT_A_PACK, or with _IO if there is no telling. */
BPK_API bpk_result bpk_packer_detect_pack(const char *path, bpk_error *error);

/* Packs the song in `source`, which is a folder, an archive or a pack. Replaces a pack at `output`, but no other kind
 * of file; what that pack alone held is kept in its history, as after any change. Fails with BPK_ERROR_SOURCE if there
 * is no readable chart, or more than one song. */
BPK_API bpk_result bpk_packer_pack(const char *source, const char *output, const bpk_packer_options *options,
                                   bpk_error *error);

/* Adds files, or the contents of folders and archives, to the top of a pack's song without encoding its media again.
 * The pack keeps its profile, layout and loudness. Another pack among `paths` is merged in: that fails with
 * BPK_ERROR_SOURCE if it is another song, or unless overwriting, if it would change what a chart plays or shows. */
BPK_API bpk_result bpk_packer_add(const char *pack, const char *const *paths, size_t path_count,
                                  const bpk_packer_options *options, bpk_error *error);

/* Takes files out of a pack, and warns of each chart that loses a sound or an image by it. A name is as
 * bpk_export_find() takes it, or that of a folder in the song. Fails with BPK_ERROR_NOT_FOUND if one is neither, and
 * with _SOURCE if no chart would be left. */
BPK_API bpk_result bpk_packer_remove(const char *pack, const char *const *names, size_t name_count,
                                     const bpk_packer_options *options, bpk_error *error);

/* Writes a pack's files into `folder`, and never outside it. If a file is in the way, it writes nothing. A name that
 * the disk cannot hold is changed, with a warning. An instant pack's sounds and images come out as WAV and PNG.
 * From a damaged pack it writes each file that matches its checksums, and reports the others as BPK_FINDING_LOST. It
 * fails only if there are any, or if the pack cannot even tell which files it had. */
BPK_API bpk_result bpk_packer_unpack(const char *pack, const char *folder, const bpk_packer_options *options,
                                     bpk_error *error);

/* Reads and decodes all of the song in `source`, reports every finding, and writes nothing. Findings never fail it,
 * even under BPK_PACKER_STRICT. Unless `summary` is NULL, it gets the song's summary with a pack_size and fingerprint
 * of 0, to be closed with bpk_summary_close(). A chart file is checked with the files
 * that it names, and no others. Fails as bpk_packer_pack() does. */
BPK_API bpk_result bpk_packer_check(const char *source, const bpk_packer_options *options, bpk_summary **summary,
                                    bpk_error *error);

/* Checks every byte of the file at `pack`. Fails with the first fault, as opening or decoding the pack would, after
 * reporting as BPK_FINDING_LOST each file that damage has cost. */
BPK_API bpk_result bpk_packer_verify(const char *pack, const bpk_packer_options *options, bpk_error *error);

/* ---- Libraries of songs. */

typedef enum bpk_song_status {
    BPK_SONG_PACKED = 0,
    BPK_SONG_UNCHANGED = 1,
    BPK_SONG_FAILED = 2,
    BPK_SONG_ADDED = 3 /* an add-on chart, to its song's pack; it has no sizes */
} bpk_song_status;

/* It and what it points to last until the callback returns. */
typedef struct bpk_song_outcome {
    const char *source;
    const char *pack;                /* its path, or "" if the song failed */
    const bpk_error *error;          /* NULL unless it failed */
    uint64_t source_size, pack_size; /* in bytes */
    bpk_song_status status;
} bpk_song_outcome;

typedef void (*bpk_song_fn)(void *user, const bpk_song_outcome *outcome);

/* Packs every song folder, archive and pack below `root` into the same place below the folder `output`, skipping those
 * whose packs are up to date. If the two are one folder, its packs are brought up to date in place. Song by song, in
 * the order of their names, it reports the findings and then calls `done` (which may be NULL) with the options' `user`.
 * Add-on charts then go to their songs. Progress counts folders, archives and packs, not bytes. The file
 * .bmspack-sources in `output` records which source each pack belongs to. It waits while another call changes that
 * library.
 *
 * A bad song is only an outcome. The call fails if there is no song, `output` cannot be made, or it is cancelled. */
BPK_API bpk_result bpk_packer_pack_library(const char *root, const char *output, const bpk_packer_options *options,
                                           bpk_song_fn done, bpk_error *error);

/* You set `struct_size`, and the library fills in the rest. The files in an archive count one by one. */
typedef struct bpk_proof {
    size_t struct_size;
    uint64_t held_count, missing_count, excluded_count;
} bpk_proof;

/* Gives BPK_OK only if `root` can be deleted: each file below it that the options do not exclude, in archives and packs
 * too, has been restored byte for byte from the one pack that has its song, and under its own name if a chart names it.
 * Each of `libraries` is a pack or a folder of them. Every other file is a BPK_FINDING_LEFT_OUT, and fails the call
 * with BPK_ERROR_NOT_FOUND. It also fails if one of those packs is damaged, or lies below `root`. Progress counts
 * packs, folders and archives. `proof` may be NULL. */
BPK_API bpk_result bpk_packer_verify_against(const char *const *libraries, size_t library_count, const char *root,
                                             const bpk_packer_options *options, bpk_proof *proof, bpk_error *error);

/* `failure` is NULL for a pack, and else says why `path` could not be searched. Return false to stop. */
typedef bool (*bpk_found_fn)(void *user, const char *path, const bpk_error *failure);

/* Calls `found` for each .ck file below `folder`, in the order of their names, without opening them. Fails only for
 * lack of memory. */
BPK_API bpk_result bpk_packer_find_packs(const char *folder, bpk_found_fn found, void *user, bpk_error *error);

#ifdef __cplusplus
}
#endif
#endif
