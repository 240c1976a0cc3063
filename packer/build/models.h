/* A song's models, which are trained before its first file is stored. */
#ifndef BPKI_MODELS_H
#define BPKI_MODELS_H

#include "packer/encode/recode.h"
#include "packer/song/open/plan.h"

/* Those with the most bytes get one. A pack keeps twice as many ready, which leaves room for what is added later. */
#define MAX_FAMILIES 16u

typedef struct song_models {
    file_family *families[MAX_FAMILIES];
    size_t count;
} song_models;

/* `is_new` says of each of the plan's files whether it is to be stored anew. The result does not depend on the threads.
 * Free the models after a failure too. */
bpk_result bpki_train_models(const song_plan *plan, const bool *is_new, song_models *models, bpk_error *error);
void bpki_models_free(song_models *models);

/* Stores the file with its family's model, if there is one and that is smaller. The models must outlive the file. Safe
 * from many threads. */
bpk_result bpki_apply_models(const song_models *models, stored_file *file, byte_cursor original, bpk_error *error);

#endif
