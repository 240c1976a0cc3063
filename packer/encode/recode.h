/* Storing a sound or an image again, with a model that it shares with the song's others of its family. */
#ifndef BPKI_RECODE_H
#define BPKI_RECODE_H

#include "packer/encode/digest.h"
#include "packer/encode/symbols.h"
#include "packer/song/media/stored_file.h"

typedef struct recoding_scheme recoding_scheme;

/* Files that one model can code. It has no padding, since its bytes are a table's key. */
typedef struct family_key {
    const recoding_scheme *scheme; /* NULL for a file of no family */
    uint8_t digest[DIGEST_SIZE];
} family_key;

typedef struct file_family {
    family_key key;
    model_shape shape; /* without coders if its files cannot be re-coded after all */
    struct vorbis_setup *setup;
    /* Once it has a model: */
    chunk_payload stored_model;
    entropy_model *model;
    symbol_encoder encoder;
} file_family;

/* Takes the symbols of a part of a file, whose blocks have `size` bytes. They gain if they take less than
 * `stored_size`. */
typedef void token_taker(void *user, const token_list *tokens, size_t size, size_t stored_size);

/* A codec that has a model. Each call takes a file as song/ has stored it, and fails only for lack of memory. */
struct recoding_scheme {
    /* A family of fewer bytes could not pay for its model, and a sample of more would not make it better. */
    size_t least_size, sample_size;
    /* Fills the key's digest. Returns false if the codec cannot take the file. */
    bool (*identify)(const stored_file *file, byte_cursor original, family_key *key);
    /* Sets the shape of the file's family, and whatever else the other calls need. */
    bpk_result (*found)(file_family *family, const stored_file *file, bpk_error *error);
    /* Lists the symbols of about one part in `stride` of the file. */
    bpk_result (*sample)(const file_family *family, const stored_file *file, byte_cursor original, size_t stride,
                         token_taker *take, void *user, bpk_error *error);
    /* Replaces the file's media, unless that is not worth it, or the runtime's code does not give them back. */
    bpk_result (*recode)(const file_family *family, stored_file *file, byte_cursor original, bpk_error *error);
};

extern const recoding_scheme bpki_vorbis_scheme, bpki_paletted_scheme;

#endif
