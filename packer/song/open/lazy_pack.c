#include "packer/song/open/lazy_pack.h"

#include "packer/song/base/path.h"
#include "packer/song/media/store.h"
#include "packer/song/open/plan.h"
#include "packer/song/open/single_pack.h"
#include "packer/song/source/zip.h"

#include <md5.h>

/* A sound or an image is read whole. A larger one would not fit a loader's default limit either. */
#define MAX_MEDIA_SIZE (512u << 20)
/* A smaller file is read whole at once, and not first only its start. */
#define LARGE_FILE_SIZE (1u << 20)
/* Whoever asks what a file is mostly decodes it next, so the latest few are held on to. */
#define MAX_HELD 16u
#define MAX_HELD_SIZE (32u << 20)

typedef struct held_media {
    bpk_file_id file;
    bpk_pack *single;
    uint64_t size;
} held_media;

typedef struct lazy_file {
    index_entry entry;    /* with only its name, for errors */
    bpk_file_info listed; /* what it is said to be while it cannot be read */
    bool has_been_reported;
} lazy_file;

typedef struct lazy_pack {
    bpk_pack pack; /* first, so that the public pointer is also this one */
    lazy_song song;
    bpk_profile profile;
    bpk_reader no_chunks;
    uint32_t no_bucket;
    song_summary counts;
    lazy_file *files;
    vorbis_setups setups;
    os_mutex lock; /* guards the reporter, the files while they are unread, and all that follows */
    song_plan plan;
    bool has_tried_all, is_summarised;
    held_media held[MAX_HELD]; /* oldest first */
    size_t held_count;
} lazy_pack;

static lazy_pack *lazy_of(const bpk_pack *pack) {
    return (lazy_pack *)pack;
}

static const source_file *file_at(const lazy_pack *lazy, bpk_file_id id) {
    return source_at(lazy->song.source, id);
}

/* The lock is held. */
static void report_failure(lazy_pack *lazy, bpk_file_id id, const bpk_error *fault) {
    if (!lazy->files[id].has_been_reported) {
        lazy->files[id].has_been_reported = true;
        bpki_report(lazy->song.reporter, BPK_FINDING_UNDECODABLE, file_at(lazy, id)->name, 0, "cannot be read: %s",
                    fault->message);
    }
}

/* ---- Charts. The lock is held, unless a function takes it. */

static bool is_listed_chart(const lazy_pack *lazy, bpk_file_id id) {
    bpk_file_id only = lazy->song.only_chart;
    return only == BPK_NO_FILE ? bpki_is_chart_name(file_at(lazy, id)->name) : id == only;
}

/* Only lack of memory fails it. Any other failure is that chart's alone. */
static bpk_result try_chart(lazy_pack *lazy, bpk_file_id id, bpk_error *error) {
    bpk_error fault;
    bpk_result result = bpki_plan_chart(&lazy->plan, id, &fault);
    if (result == BPK_ERROR_MEMORY) {
        return FAIL_MEMORY(error);
    }
    if (result != BPK_OK) {
        report_failure(lazy, id, &fault);
    }
    return BPK_OK;
}

static bpk_result try_all_charts(lazy_pack *lazy, bpk_error *error) {
    bpk_result result = BPK_OK;
    for (bpk_file_id id = 0; id < lazy->plan.file_count && result == BPK_OK && !lazy->has_tried_all; id++) {
        result = is_listed_chart(lazy, id) ? try_chart(lazy, id, error) : BPK_OK;
    }
    lazy->has_tried_all = result == BPK_OK;
    return result;
}

static bpk_result next_chart(const bpk_pack *pack, uint32_t *place, const char **name, bpk_error *error) {
    lazy_pack *lazy = lazy_of(pack);
    bpk_result result = BPK_OK;
    bpki_os_lock(&lazy->lock);
    for (*name = NULL; *place < lazy->plan.file_count && !*name && result == BPK_OK; ++*place) {
        if (is_listed_chart(lazy, *place)) {
            result = try_chart(lazy, *place, error);
            *name = lazy->plan.files[*place].chart ? file_at(lazy, *place)->name : NULL;
        }
    }
    bpki_os_unlock(&lazy->lock);
    return result;
}

/* Takes the lock. Gives NULL if the file is no chart that can be read. */
static bpk_result find_chart(lazy_pack *lazy, bpk_file_id id, const compiled_chart **chart, bpk_error *error) {
    bpki_os_lock(&lazy->lock);
    bpk_result result = bpki_plan_chart(&lazy->plan, id, error);
    *chart = lazy->plan.files[id].chart;
    bpki_os_unlock(&lazy->lock);
    return result;
}

static bpk_result chart_parts(const bpk_pack *pack, bpk_file_id id, byte_cursor parts[PART_COUNT], bpk_error *error) {
    lazy_pack *lazy = lazy_of(pack);
    const compiled_chart *chart;
    bpk_result result = find_chart(lazy, id, &chart, error);
    if (result != BPK_OK || !chart) {
        return result == BPK_OK ? FAIL_NO_SUCH_CHART(error, file_at(lazy, id)->name) : result;
    }
    for (size_t i = 0; i < PART_COUNT; i++) {
        parts[i] = buffer_cursor(&chart->parts[i]);
    }
    return BPK_OK;
}

static bpk_result complete_summary(lazy_pack *lazy, bpk_error *error) {
    if (lazy->is_summarised) {
        return BPK_OK;
    }
    bpk_result result = try_all_charts(lazy, error);
    if (result == BPK_OK) {
        result = bpki_plan_summarise(&lazy->plan, lazy->song.only_chart, error);
    }
    memcpy(lazy->plan.summary.song.fingerprint, lazy->counts.song.fingerprint, FINGERPRINT_SIZE);
    lazy->is_summarised = result == BPK_OK;
    return result;
}

static const bpk_summary *summarise(const bpk_pack *pack) {
    lazy_pack *lazy = lazy_of(pack);
    bpk_error fault;
    bpki_os_lock(&lazy->lock);
    bpk_result result = complete_summary(lazy, &fault);
    if (result != BPK_OK) {
        bpki_report(lazy->song.reporter, BPK_FINDING_UNDECODABLE, "", 0, "its charts cannot be listed: %s",
                    fault.message);
    }
    bpki_os_unlock(&lazy->lock);
    return result == BPK_OK ? &lazy->plan.summary.song : &lazy->counts.song;
}

bpk_result bpki_lazy_pack_copy_summary(const bpk_pack *pack, bpk_summary **summary, bpk_error *error) {
    lazy_pack *lazy = lazy_of(pack);
    bpki_os_lock(&lazy->lock);
    bpk_result result = complete_summary(lazy, error);
    bpki_os_unlock(&lazy->lock);
    song_summary listed = lazy->plan.summary;
    listed.song.file_count = lazy->plan.counted_files;
    return result == BPK_OK ? bpki_summary_copy(&listed, summary, error) : result;
}

bool bpki_lazy_pack_owns(const bpk_pack *pack, bpk_file_id id) {
    const lazy_pack *lazy = lazy_of(pack);
    assert(lazy->is_summarised);
    return lazy->song.only_chart == BPK_NO_FILE || lazy->plan.files[id].is_used;
}

void bpki_lazy_pack_keep_codecs(bpk_pack *pack) {
    lazy_of(pack)->profile = PROFILE_HANDED_ON;
}

/* ---- The other files. Each function takes the lock for no longer than it must, so that they are read side by side. */

typedef struct file_reading {
    unsigned expected;
    stored_file stored; /* has only its type, unless that is a sound's or an image's */
    bpk_error fault;    /* why it is not what it should be */
} file_reading;

/* What a file with no signature is depends on what any chart takes it for. */
static bpk_result find_expectation(lazy_pack *lazy, bpk_file_id id, byte_cursor start, unsigned *expected,
                                   bpk_error *error) {
    bpki_os_lock(&lazy->lock);
    bpk_result result = bpki_choose_type(start, 0) == CHUNK_FILE ? try_all_charts(lazy, error) : BPK_OK;
    *expected = bpki_plan_expectation(&lazy->plan, id);
    bpki_os_unlock(&lazy->lock);
    return result;
}

static bool is_media(uint16_t type) {
    return type == CHUNK_SOUND || type == CHUNK_IMAGE;
}

/* `bytes` is the file, or the start of a large one. */
static bpk_result store_media(const lazy_pack *lazy, bpk_file_id id, byte_buffer *bytes, file_reading *reading,
                              bpk_error *error) {
    const song_source *source = lazy->song.source;
    const source_file *file = file_at(lazy, id);
    if (file->size > MAX_MEDIA_SIZE) {
        return bpki_fail_on_file(source, file, BPK_ERROR_LIMIT,
                                 "the file passes the limit of 512 MiB for a song that is not packed", error);
    }
    if (bytes->size < file->size) {
        bytes->size = 0;
        bpk_result result = bpki_source_read(source, file, bytes, error);
        if (result != BPK_OK) {
            return result;
        }
    }
    return bpki_store_with(source->settings.hooks, buffer_cursor(bytes), reading->expected, lazy->profile,
                           &reading->stored, &reading->fault, error);
}

/* Free the stored file after a failure too. */
static bpk_result read_contents(lazy_pack *lazy, bpk_file_id id, file_reading *reading, bpk_error *error) {
    const source_file *file = file_at(lazy, id);
    byte_buffer bytes = {0};
    bpk_result result = file->size > LARGE_FILE_SIZE ? bpki_source_read_start(lazy->song.source, file, &bytes, error)
                                                     : bpki_source_read(lazy->song.source, file, &bytes, error);
    if (result == BPK_OK) {
        result = find_expectation(lazy, id, buffer_cursor(&bytes), &reading->expected, error);
    }
    uint16_t type = bpki_choose_type(buffer_cursor(&bytes), reading->expected);
    if (result == BPK_OK && is_media(type)) {
        result = store_media(lazy, id, &bytes, reading, error);
    } else {
        reading->stored.type = type;
    }
    bpki_buffer_free(&bytes);
    return result;
}

/* The lock is held. Takes the pack out of those that are held. */
static bpk_pack *let_go(lazy_pack *lazy, size_t index) {
    bpk_pack *single = lazy->held[index].single;
    memmove(&lazy->held[index], &lazy->held[index + 1], (--lazy->held_count - index) * sizeof *lazy->held);
    return single;
}

/* The lock is held. */
static void hold(lazy_pack *lazy, held_media media) {
    uint64_t size = media.size;
    for (size_t i = 0; i < lazy->held_count; i++) {
        size += lazy->held[i].size;
    }
    while (lazy->held_count == MAX_HELD || (lazy->held_count > 0 && size > MAX_HELD_SIZE)) {
        size -= lazy->held[0].size;
        bpk_pack_close(let_go(lazy, 0));
    }
    lazy->held[lazy->held_count++] = media;
}

/* The lock is held. `found` has the fields that reading tells. */
static void publish(lazy_pack *lazy, bpk_file_id id, const bpk_file_info *found, const bpk_error *fault,
                    const char *mended) {
    bpk_file_info *info = &lazy->pack.files[id].info;
    info->kind = found->kind;
    info->decoded_size = found->decoded_size;
    info->frame_count = found->frame_count;
    info->sample_rate = found->sample_rate;
    info->channels = found->channels;
    info->width = found->width;
    info->height = found->height;
    if (found->offset) {
        info->offset = found->offset;
        info->path = lazy->song.source->label;
    }
    lazy->pack.files[id].is_unread = false;
    if (fault->result != BPK_OK) {
        bpki_report(lazy->song.reporter, BPK_FINDING_UNDECODABLE, info->name, 0,
                    "cannot be decoded, so it stays silent or blank: %s", fault->message);
    } else if (mended) {
        bpki_report(lazy->song.reporter, BPK_FINDING_ODD_FILE, info->name, 0, "%s", mended);
    }
}

/* Of two threads that read one file at once, the quicker says what it is. */
static bpk_result read_file(const bpk_pack *pack, bpk_file_id id, bpk_error *error) {
    lazy_pack *lazy = lazy_of(pack);
    const compiled_chart *chart = NULL;
    file_reading reading = {.stored.type = CHUNK_CHART_TEXT};
    bpk_result result = bpki_is_chart_name(file_at(lazy, id)->name) ? find_chart(lazy, id, &chart, error) : BPK_OK;
    if (result == BPK_OK && !chart) {
        result = read_contents(lazy, id, &reading, error);
    }
    const char *mended = reading.stored.mended;
    bpk_file_info found = {.kind = (bpk_file_kind)(reading.stored.type - CHUNK_FILE)};
    held_media media = {.file = id, .size = reading.stored.payload.bytes.size};
    if (result == BPK_OK && is_media(reading.stored.type)) {
        result = bpki_single_pack_open(pack, id, &reading.stored, &lazy->setups, &media.single, error);
    }
    bpki_stored_free(&reading.stored);
    if (result != BPK_OK) {
        return result;
    }
    found = media.single ? media.single->files->info : found;
    found.offset = bpki_zip_plain_offset(file_at(lazy, id));
    bpki_os_lock(&lazy->lock);
    if (pack->files[id].is_unread) {
        publish(lazy, id, &found, &reading.fault, mended);
    }
    if (media.single) {
        hold(lazy, media);
    }
    bpki_os_unlock(&lazy->lock);
    return BPK_OK;
}

static const bpk_file_info *describe(const bpk_pack *pack, bpk_file_id id) {
    lazy_pack *lazy = lazy_of(pack);
    bpk_error fault;
    if (read_file(pack, id, &fault) == BPK_OK) {
        return &pack->files[id].info;
    }
    bpki_os_lock(&lazy->lock);
    report_failure(lazy, id, &fault);
    bpki_os_unlock(&lazy->lock);
    return &lazy->files[id].listed;
}

static bool is_same_media(const bpk_file_info *a, const bpk_file_info *b) {
    return a->kind == b->kind && a->decoded_size == b->decoded_size && a->sample_rate == b->sample_rate &&
           a->channels == b->channels && a->width == b->width;
}

static bpk_result read_again(lazy_pack *lazy, bpk_file_id id, bpk_pack **single, bpk_error *error) {
    file_reading reading = {0};
    bpk_result result = read_contents(lazy, id, &reading, error);
    if (result == BPK_OK && is_media(reading.stored.type)) {
        result = bpki_single_pack_open(&lazy->pack, id, &reading.stored, &lazy->setups, single, error);
    }
    bpki_stored_free(&reading.stored);
    return result;
}

static bpk_result open_media_of(const bpk_pack *pack, bpk_file_id id, bpk_pack **single, bpk_error *error) {
    lazy_pack *lazy = lazy_of(pack);
    *single = NULL;
    bpki_os_lock(&lazy->lock);
    for (size_t i = lazy->held_count; i-- > 0 && !*single;) {
        *single = lazy->held[i].file == id ? let_go(lazy, i) : NULL;
    }
    bpki_os_unlock(&lazy->lock);
    bpk_result result = *single ? BPK_OK : read_again(lazy, id, single, error);
    /* Buffers have been sized by what it was, and a change need not show in its size or date. */
    if (result == BPK_OK && !(*single && is_same_media(&(*single)->files->info, &pack->files[id].info))) {
        bpk_pack_close(*single);
        *single = NULL;
        return bpki_fail_on_file(lazy->song.source, file_at(lazy, id), BPK_ERROR_IO, FILE_HAS_CHANGED, error);
    }
    return result;
}

static bpk_result send_original(const bpk_pack *pack, bpk_file_id id, byte_sink sink, bpk_error *error) {
    return bpki_source_send(lazy_of(pack)->song.source, file_at(lazy_of(pack), id), sink, error);
}

/* ---- Opening and closing. */

void bpki_lazy_pack_report_to(bpk_pack *pack, song_reporter *reporter) {
    lazy_pack *lazy = lazy_of(pack);
    lazy->song.reporter = lazy->plan.reporter = reporter;
}

static void close_pack(bpk_pack *pack) {
    lazy_pack *lazy = lazy_of(pack);
    lazy_song song = lazy->song;
    while (lazy->held_count > 0) {
        bpk_pack_close(let_go(lazy, 0));
    }
    bpki_setups_close(&lazy->setups);
    bpki_plan_close(&lazy->plan);
    bpki_os_mutex_destroy(&lazy->lock);
    free(lazy->files);
    free(pack->files);
    free(lazy);
    if (song.close) {
        song.close(song.user);
    }
}

/* Samples of 8 bits double, and few songs have Vorbis of under 70 kbit/s. */
static uint64_t guess_decoded_size(const source_file *file) {
    uint64_t size = file->size < MAX_MEDIA_SIZE ? file->size : MAX_MEDIA_SIZE;
    return size * (equals_in_any_case(bpki_extension(file->name), ".wav") ? 2 : 20);
}

static void list_files(lazy_pack *lazy) {
    MD5_CTX digest;
    MD5Init(&digest);
    for (bpk_file_id id = 0; id < source_count(lazy->song.source); id++) {
        const source_file *file = file_at(lazy, id);
        lazy_file *own = &lazy->files[id];
        own->entry.chunk.name = file->name;
        own->listed = (bpk_file_info){.name = file->name, .size = file->size, .content = id, .path = file->path};
        pack_file *shown = &lazy->pack.files[id];
        shown->info = own->listed;
        shown->entry = &own->entry;
        shown->likely_size = guess_decoded_size(file);
        atomic_init(&shown->is_unread, true);
        const uint64_t marks[] = {file->size, file->change_stamp};
        MD5Update(&digest, (const uint8_t *)file->name, strlen(file->name) + 1);
        MD5Update(&digest, (const uint8_t *)marks, sizeof marks);
    }
    MD5Final(lazy->counts.song.fingerprint, &digest);
}

static bpk_result read_first_chart(lazy_pack *lazy, bpk_error *error) {
    const lazy_song *song = &lazy->song;
    bpk_result result = bpki_plan_start(&lazy->plan, song->source, song->reporter, error);
    lazy->plan.resolver.trusts_names = song->trusts_names;
    if (result != BPK_OK) {
        return result;
    }
    if (song->only_chart != BPK_NO_FILE) {
        return bpki_plan_only_chart(&lazy->plan, song->only_chart, error);
    }
    const char *name;
    result = next_chart(&lazy->pack, &(uint32_t){0}, &name, error);
    return result == BPK_OK && !name ? bpki_plan_fail_without_chart(&lazy->plan, error) : result;
}

bpk_result bpki_lazy_pack_open(const lazy_song *song, bpk_pack **pack, bpk_error *error) {
    static const file_supplier supplier = {read_file,     describe,   summarise,  open_media_of,
                                           send_original, next_chart, chart_parts};
    *pack = NULL;
    lazy_pack *lazy = bpki_allocate_zeroed(NULL, 1, sizeof *lazy, error);
    if (!lazy) {
        return BPK_ERROR_MEMORY;
    }
    uint32_t count = source_count(song->source);
    lazy->song = *song;
    lazy->song.close = NULL;
    lazy->profile = PROFILE_PLAYED;
    lazy->no_chunks.buckets = &lazy->no_bucket;
    lazy->counts.song = (bpk_summary){.cover = "", .preview = "", .file_count = count};
    lazy->files = bpki_allocate_zeroed(NULL, count, sizeof *lazy->files, error);
    lazy->pack = (bpk_pack){.heap = song->heap,
                            .reader = &lazy->no_chunks,
                            .summary = &lazy->counts.song,
                            .files = bpki_allocate_zeroed(NULL, count, sizeof(pack_file), error),
                            .supplier = &supplier,
                            .close = close_pack};
    bpki_os_mutex_init(&lazy->lock);
    bpki_setups_open(&lazy->setups);
    bpk_result result = lazy->files && lazy->pack.files ? read_first_chart(lazy, error) : BPK_ERROR_MEMORY;
    if (result != BPK_OK) {
        close_pack(&lazy->pack);
        return result;
    }
    list_files(lazy);
    lazy->song.close = song->close;
    *pack = &lazy->pack;
    return BPK_OK;
}
