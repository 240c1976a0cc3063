/* Three passes, none of which holds more than a file for each thread: all files are sorted into families; an even
 * sample of one family is counted; its coders are trained. */
#include "packer/build/models.h"

#include <bmspack/packer.h>

#include "chunkspec/base/deflate.h"
#include "packer/build/pipeline.h"
#include "packer/encode/training.h"
#include "packer/song/base/table.h"
#include "packer/song/media/store.h"
#include "runtime/codecs/vorbis/setup/setup.h"
#include "runtime/os/os.h"

/* A file of more blocks gives some of them to a sample. Others are in it whole, or not at all. */
#define MOST_WHOLE_BLOCKS 8u
#define MODEL_LEVEL 9

static const recoding_scheme *const schemes[] = {&bpki_vorbis_scheme, &bpki_paletted_scheme};

static family_key family_of(const stored_file *file, byte_cursor original) {
    for (size_t i = 0; i < COUNT_OF(schemes); i++) {
        family_key key = {.scheme = schemes[i]};
        if (schemes[i]->identify(file, original, &key)) {
            return key;
        }
    }
    return (family_key){0};
}

static bool is_same_family(const family_key *a, const family_key *b) {
    return a->scheme == b->scheme && memcmp(a->digest, b->digest, DIGEST_SIZE) == 0;
}

typedef struct surveyed_file {
    family_key family;
    uint32_t size, crc; /* of its media, by which copies are counted once */
    bool is_long;
    size_t family_size; /* in the first of a family: that of them all */
} surveyed_file;

typedef struct model_job {
    const song_plan *plan;
    const bool *is_new;
    surveyed_file *files; /* in the plan's order */
    /* Of the family at hand: */
    file_family *family;
    ARRAY(uint32_t) sample;
    os_mutex lock; /* guards the counts and their sizes */
    symbol_counts counts;
    uint64_t counted_size, stored_size;
    double scale;
    size_t stride;
    trained_coder coders[MAX_CODERS];
} model_job;

/* Spares the survey from storing a PNG or a plain WAV. */
static bool may_have_family(byte_cursor original) {
    byte_cursor stream = bpki_skip_leading_tags(original);
    bool is_plain_wav = starts_with(stream, 12, "fmt ") && starts_with(stream, 20, "\1");
    return starts_with(original, 0, "BM") || starts_with(stream, 0, "OggS") ||
           (starts_with(stream, 0, "RIFF") && !is_plain_wav);
}

typedef struct read_file {
    byte_buffer original;
    stored_file stored;
} read_file;

/* Free it after a failure too. A file that cannot be read is left for the pass that stores it to tell of. */
static bpk_result read_and_store(const model_job *job, size_t item, bpk_profile profile, read_file *file,
                                 bpk_error *error) {
    const planned_file *planned = &job->plan->files[item];
    *file = (read_file){0};
    bpk_result result =
        bpki_source_read(job->plan->source, source_at(job->plan->source, planned->number), &file->original, error);
    if (result != BPK_OK || !may_have_family(buffer_cursor(&file->original))) {
        return result == BPK_ERROR_VERSION || result == BPK_ERROR_UNSUPPORTED || result == BPK_ERROR_CORRUPT ? BPK_OK
                                                                                                             : result;
    }
    return bpki_store_with(NULL, buffer_cursor(&file->original), planned->expected, profile, &file->stored,
                           &(bpk_error){0}, error);
}

static void free_read_file(read_file *file) {
    bpki_buffer_free(&file->original);
    bpki_stored_free(&file->stored);
}

static bpk_result watch_for_cancel(void *user, bpk_error *error) {
    return check_for_cancel(((const model_job *)user)->plan->reporter, error);
}

static bpk_result finish_item(void *user, size_t item, bpk_error *error) {
    (void)item;
    return watch_for_cancel(user, error);
}

static uint64_t weigh_surveyed(void *user, size_t item) {
    const model_job *job = user;
    return job->is_new[item] ? source_at(job->plan->source, job->plan->files[item].number)->size : 0;
}

static uint64_t weigh_sampled(void *user, size_t item) {
    return weigh_surveyed(user, ((const model_job *)user)->sample.items[item]);
}

static bpk_result run(model_job *job, work_pipeline work, bpk_error *error) {
    work.threads = job->plan->source->options->threads;
    work.user = job;
    work.consume = finish_item;
    work.heartbeat = watch_for_cancel;
    work.is_watched = true;
    return bpki_pipeline_run(&work, error);
}

/* ---- The survey. */

static bpk_result survey_file(void *user, size_t item, bpk_error *error) {
    const model_job *job = user;
    if (!job->is_new[item]) {
        return BPK_OK;
    }
    read_file file;
    /* Without hooks, the instant profile only takes a file apart. */
    bpk_result result = read_and_store(job, item, BPK_PROFILE_INSTANT, &file, error);
    if (result == BPK_OK) {
        const chunk_payload *payload = &file.stored.payload;
        uint32_t count = file.stored.record.media_blocks;
        surveyed_file *found = &job->files[item];
        found->family = family_of(&file.stored, buffer_cursor(&file.original));
        found->size = (uint32_t)bpki_payload_size(payload, count);
        found->is_long = count > MOST_WHOLE_BLOCKS;
        for (uint32_t i = 0; i < count; i++) {
            found->crc = bpki_crc32(found->crc, &payload_blocks(payload)[i].crc, sizeof found->crc);
        }
    }
    free_read_file(&file);
    return result;
}

/* Takes copies out of their families, and gives each family's size to its first file. */
static bpk_result sum_families(const model_job *job, bpk_error *error) {
    lookup_table firsts = {0}, contents = {0};
    for (uint32_t i = 0; i < job->plan->file_count && !firsts.failed && !contents.failed; i++) {
        surveyed_file *file = &job->files[i];
        uint64_t content = (uint64_t)file->size << 32 | file->crc;
        if (!file->family.scheme || bpki_table_add(&contents, &content, sizeof content, i) != i) {
            file->family.scheme = NULL;
            continue;
        }
        uint32_t first = bpki_table_add(&firsts, &file->family, sizeof file->family, i);
        job->files[firsts.failed ? i : first].family_size += file->size;
    }
    bool failed = firsts.failed || contents.failed;
    bpki_table_free(&firsts);
    bpki_table_free(&contents);
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

/* ---- One family. */

/* Takes a file whenever the sample has fallen behind its share of the bytes so far, so it is spread over the song. */
static void choose_sample(model_job *job, size_t first) {
    const family_key *key = &job->files[first].family;
    double share = (double)key->scheme->sample_size / (double)job->files[first].family_size, seen = 0, taken = 0;
    job->stride = share < 1 ? (size_t)(1 / share + 0.5) : 1;
    job->sample.count = 0;
    for (size_t i = first; i < job->plan->file_count; i++) {
        const surveyed_file *file = &job->files[i];
        if (!is_same_family(&file->family, key)) {
            continue;
        }
        bool is_taken = (file->is_long || taken <= share * seen) && ARRAY_ADD(job->sample, (uint32_t)i);
        seen += file->is_long ? 0 : file->size;
        taken += is_taken && !file->is_long ? file->size : 0;
    }
}

static void count_tokens(void *user, const token_list *tokens, size_t size, size_t stored_size) {
    model_job *job = user;
    bpki_os_lock(&job->lock);
    bpki_counts_add(&job->counts, tokens);
    job->counted_size += size;
    job->stored_size += stored_size;
    bpki_os_unlock(&job->lock);
}

static bpk_result count_file(void *user, size_t item, bpk_error *error) {
    model_job *job = user;
    read_file file;
    bpk_result result = read_and_store(job, job->sample.items[item], BPK_PROFILE_COMPACT, &file, error);
    family_key key = family_of(&file.stored, buffer_cursor(&file.original));
    if (result == BPK_OK && key.scheme && is_same_family(&key, &job->family->key)) {
        size_t stride = job->files[job->sample.items[item]].is_long ? job->stride : 1;
        result = key.scheme->sample(job->family, &file.stored, buffer_cursor(&file.original), stride, count_tokens, job,
                                    error);
    }
    free_read_file(&file);
    return result;
}

static bpk_result train_coder(void *user, size_t item, bpk_error *error) {
    model_job *job = user;
    return bpki_train_coder(&job->counts, (uint32_t)item, job->scale, &job->coders[item], error);
}

/* Leaves the family without one unless it should save more than it takes with its spare. */
static bpk_result keep_model(model_job *job, bpk_error *error) {
    file_family *family = job->family;
    byte_buffer bytes = {0};
    bpki_model_encode(&bytes, &family->shape, job->coders);
    bpki_payload_add(&family->stored_model, bytes.data, bytes.size, MODEL_LEVEL);
    bpk_result result = bytes.failed || payload_failed(&family->stored_model) ? FAIL_MEMORY(error) : BPK_OK;
    double saved = (double)job->stored_size;
    for (uint32_t i = 0; i < family->shape.coder_count; i++) {
        saved -= job->coders[i].bits / 8;
    }
    if (result == BPK_OK && saved * job->scale > 2.5 * (double)family->stored_model.bytes.size + 1024) {
        result = bpki_model_open(NULL, buffer_cursor(&bytes), &family->model, error);
    }
    bpki_buffer_free(&bytes);
    return family->model ? bpki_symbol_encoder_open(&family->encoder, family->model, error) : result;
}

static bpk_result count_and_train(model_job *job, size_t first, bpk_error *error) {
    choose_sample(job, first);
    work_pipeline counting = {.item_count = job->sample.count, .produce = count_file, .weigh = weigh_sampled};
    bpk_result result = job->sample.failed ? FAIL_MEMORY(error) : run(job, counting, error);
    if (result != BPK_OK) {
        return result;
    }
    job->scale = (double)job->files[first].family_size / (double)(job->counted_size + 1);
    result = run(job, (work_pipeline){.item_count = job->family->shape.coder_count, .produce = train_coder}, error);
    return result == BPK_OK ? keep_model(job, error) : result;
}

static bpk_result train_family(model_job *job, size_t first, bpk_error *error) {
    file_family *family = job->family;
    read_file file;
    bpk_result result = read_and_store(job, first, BPK_PROFILE_INSTANT, &file, error);
    family->key = family_of(&file.stored, buffer_cursor(&file.original));
    if (result == BPK_OK && family->key.scheme && is_same_family(&family->key, &job->files[first].family)) {
        result = family->key.scheme->found(family, &file.stored, error);
    }
    free_read_file(&file);
    if (result != BPK_OK || family->shape.coder_count == 0) {
        return result;
    }
    job->counted_size = job->stored_size = 0;
    result = bpki_counts_open(&job->counts, &family->shape, error);
    if (result == BPK_OK) {
        result = count_and_train(job, first, error);
    }
    bpki_counts_close(&job->counts);
    for (size_t i = 0; i < family->shape.coder_count; i++) {
        bpki_buffer_free(&job->coders[i].bytes);
    }
    return result;
}

static void free_family(file_family *family) {
    bpki_symbol_encoder_close(&family->encoder);
    bpki_model_close(family->model);
    bpki_payload_free(&family->stored_model);
    bpki_vorbis_setup_close(family->setup);
    free(family);
}

/* The first file of the largest that is left and large enough, or NULL. */
static surveyed_file *find_next_family(const model_job *job) {
    surveyed_file *best = NULL;
    for (surveyed_file *file = job->files; file < job->files + job->plan->file_count; file++) {
        if (file->family.scheme && file->family_size >= file->family.scheme->least_size &&
            (!best || file->family_size > best->family_size)) {
            best = file;
        }
    }
    return best;
}

static bpk_result train_all(model_job *job, song_models *models, bpk_error *error) {
    work_pipeline survey = {.item_count = job->plan->file_count, .produce = survey_file, .weigh = weigh_surveyed};
    bpk_result result = run(job, survey, error);
    if (result == BPK_OK) {
        result = sum_families(job, error);
    }
    surveyed_file *first;
    for (size_t tried = 0; result == BPK_OK && tried < MAX_FAMILIES && (first = find_next_family(job)); tried++) {
        job->family = bpki_allocate_zeroed(NULL, 1, sizeof *job->family, error);
        if (!job->family) {
            return BPK_ERROR_MEMORY;
        }
        result = train_family(job, (size_t)(first - job->files), error);
        first->family_size = 0;
        if (job->family->model) {
            models->families[models->count++] = job->family;
        } else {
            free_family(job->family);
        }
    }
    return result;
}

bpk_result bpki_train_models(const song_plan *plan, const bool *is_new, song_models *models, bpk_error *error) {
    uint64_t size = 0;
    for (uint32_t i = 0; i < plan->file_count; i++) {
        size += is_new[i] ? source_at(plan->source, plan->files[i].number)->size : 0;
    }
    if (size < bpki_vorbis_scheme.least_size && size < bpki_paletted_scheme.least_size) {
        return BPK_OK;
    }
    model_job job = {.plan = plan, .is_new = is_new};
    job.files = bpki_allocate_zeroed(NULL, plan->file_count, sizeof *job.files, error);
    bpki_os_mutex_init(&job.lock);
    bpk_result result = job.files ? train_all(&job, models, error) : BPK_ERROR_MEMORY;
    bpki_os_mutex_destroy(&job.lock);
    ARRAY_FREE(job.sample);
    free(job.files);
    return result;
}

void bpki_models_free(song_models *models) {
    while (models->count > 0) {
        free_family(models->families[--models->count]);
    }
}

bpk_result bpki_apply_models(const song_models *models, stored_file *file, byte_cursor original, bpk_error *error) {
    family_key key = models->count > 0 ? family_of(file, original) : (family_key){0};
    for (size_t i = 0; i < models->count; i++) {
        const file_family *family = models->families[i];
        if (is_same_family(&family->key, &key)) {
            file->model.trained = &family->stored_model;
            bpk_result result = family->key.scheme->recode(family, file, original, error);
            return result == BPK_OK ? bpki_stored_check(file, error) : result;
        }
    }
    return BPK_OK;
}
