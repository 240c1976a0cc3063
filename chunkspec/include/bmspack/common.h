/* Results, errors and options that every part of bmspack shares.
 *
 * Rules for the whole API:
 * - Text is UTF-8, except that a POSIX path is any bytes, and that a forged pack's names and titles may be too.
 * - Nothing prints or aborts, and no call leaves state that changes the result of a later one with another handle.
 * - A call that can fail returns a bpk_result. On failure it fills `error` (which may be NULL) and sets any handle it
 *   would have returned to NULL. Closing a NULL handle does nothing.
 * - A struct that you fill starts with `struct_size`: set it to the struct's sizeof. A zero field means the default,
 *   and a NULL options pointer or a struct of zeroes means all defaults. A call fails with BPK_ERROR_ARGUMENT if a
 *   field is set and struct_size is not, or if it is given a field or a flag that the library does not have.
 * - A struct that the library returns by pointer lives as long as its handle, and may gain fields at its end. Read it
 *   through the pointer; never step from one to the next with pointer arithmetic. Enums may gain values. */
#ifndef BMSPACK_COMMON_H
#define BMSPACK_COMMON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_WIN32) && defined(BPK_BUILDING_DLL)
#define BPK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BPK_API __attribute__((visibility("default")))
#else
#define BPK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The build and the packages take the version from these three lines. */
#define BPK_VERSION_MAJOR 2
#define BPK_VERSION_MINOR 1
#define BPK_VERSION_PATCH 0

#define BPKI_QUOTE(text) #text
#define BPKI_DOTTED(major, minor, patch) BPKI_QUOTE(major) "." BPKI_QUOTE(minor) "." BPKI_QUOTE(patch)
#define BPK_VERSION BPKI_DOTTED(BPK_VERSION_MAJOR, BPK_VERSION_MINOR, BPK_VERSION_PATCH)
#define BPK_VERSION_NUMBER (10000u * BPK_VERSION_MAJOR + 100u * BPK_VERSION_MINOR + BPK_VERSION_PATCH)
#define BPK_FORMAT_VERSION 2u /* the highest that it reads and writes */

typedef enum bpk_result {
    BPK_OK = 0,
    BPK_ERROR_ARGUMENT = 1,    /* the call itself is wrong: a buffer too small, a file of another kind */
    BPK_ERROR_MEMORY = 2,      /* an allocation failed, or would pass max_allocation */
    BPK_ERROR_IO = 3,          /* a file or a callback could not be read or written */
    BPK_ERROR_NOT_A_PACK = 4,  /* the bytes do not start like a pack */
    BPK_ERROR_CORRUPT = 5,     /* a checksum does not match, or the contents make no sense */
    BPK_ERROR_VERSION = 6,     /* the pack needs a newer bmspack */
    BPK_ERROR_UNSUPPORTED = 7, /* this build or this pack cannot do that: a codec left out, an original not kept */
    BPK_ERROR_NOT_FOUND = 8,   /* nothing has that name */
    BPK_ERROR_LIMIT = 9,       /* a documented limit, or one that you set, would be passed */
    BPK_ERROR_CANCELLED = 10,
    BPK_ERROR_SOURCE = 11, /* the packer or bpk_song_open() cannot use its input */
    BPK_ERROR_NOT_YET = 12 /* the options' has_arrived said no: nothing is wrong, so call again later */
} bpk_result;

/* What may help, beyond what a message says. Messages name nothing of the bmspack command, so that a program can show
 * them, and add its own words for a hint. Later versions may add hints. */
typedef enum bpk_hint {
    BPK_HINT_NONE = 0,
    BPK_HINT_STRICT = 1,        /* only BPK_PACKER_STRICT makes this a failure */
    BPK_HINT_OVERWRITE = 2,     /* BPK_PACKER_OVERWRITE replaces the file that is in the way */
    BPK_HINT_RENAME = 3,        /* so it does here, but the new file may rather need another name */
    BPK_HINT_ENCODING = 4,      /* the options can name the chart's encoding */
    BPK_HINT_EXCLUDE = 5,       /* the options can leave the file out */
    BPK_HINT_MANY_SONGS = 6,    /* the calls for a library take each song on its own */
    BPK_HINT_ADD = 7,           /* a chart can be added to its song's pack */
    BPK_HINT_LIST = 8,          /* the pack's list of files has the names */
    BPK_HINT_UNPACK = 9,        /* unpacking saves what is left of a damaged pack */
    BPK_HINT_UNPACK_ALL = 10,   /* a library that cannot be mounted can be unpacked */
    BPK_HINT_CHECK = 11,        /* a check reports each of the findings that were held back */
    BPK_HINT_SEE_LEFT_OUT = 12, /* each of those has a BPK_FINDING_LEFT_OUT */
    BPK_HINT_EXCERPT = 13,      /* a render needs another start or length */
    BPK_HINT_SAMPLE_RATE = 14,  /* or another sample rate */
    BPK_HINT_HIDDEN = 15,       /* BPK_PACKER_HIDDEN takes such files in */
    BPK_HINT_HISTORY = 16,      /* the calls of history.h list and restore the pack's versions */
    BPK_HINT_NO_BACKUP = 17     /* BPK_PACKER_NO_BACKUP does without the history */
} bpk_hint;

/* Why a call failed. Its size never changes: later fields come out of `reserved`. */
typedef struct bpk_error {
    bpk_result result;
    char message[508]; /* the cause, as a sentence without its full stop */
    char name[256];    /* the chunk or file at fault, or "" */
    uint64_t offset;   /* that chunk's offset in the pack, or 0 */
    bpk_hint hint;
    uint32_t reserved[13];
} bpk_error;

/* Where a handle's memory comes from. Codec libraries, paths on Windows, and the song and packing libraries still use
 * malloc. Both functions may be called from any thread that uses the handle. `allocate` returns memory aligned as
 * malloc's is, or NULL. */
typedef struct bpk_allocator {
    size_t struct_size;
    void *(*allocate)(void *user, size_t size);
    void (*release)(void *user, void *memory);
    void *user;
} bpk_allocator;

/* Copies exactly `size` bytes at `offset` into `buffer`, or returns false. Must be safe to call from several threads
 * at once if the handle is used from several, as it is by a loader. */
typedef bool (*bpk_read_fn)(void *user, uint64_t offset, void *buffer, size_t size);

typedef struct bpk_open_options {
    size_t struct_size;
    const bpk_allocator *allocator; /* copied; default: malloc and free */
    uint64_t offset;                /* where the pack starts inside the file, memory or callback */
    uint64_t max_allocation;        /* the most bytes to ask the allocator for at once; default: no limit */
    uint64_t flags;                 /* BPK_OPEN_... */
    /* For a read callback whose bytes come over a network: asked before each read, with the callback's `user`.
     * Default: all bytes are there. */
    bool (*has_arrived)(void *user, uint64_t offset, size_t size);
} bpk_open_options;

/* Hands out chunk contents without checking them. Only for packs that were verified and cannot have changed. */
#define BPK_OPEN_SKIP_CHECKSUMS 1u

/* The version of the library in use, in the form of BPK_VERSION. */
BPK_API const char *bpk_version(void);

#ifdef __cplusplus
}
#endif
#endif
