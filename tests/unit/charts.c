#include "tests/unit/charts.h"

#include "packer/song/base/path.h"

static struct {
    test_song song;
    bpk_pack *pack;
    bpk_chart *chart;
    byte_buffer notes;
} last;

int forget_chart(void **state) {
    (void)state;
    bpk_chart_close(last.chart);
    bpk_pack_close(last.pack);
    bpki_buffer_free(&last.notes);
    if (*last.song.root) {
        song_remove(&last.song);
    }
    memset(&last, 0, sizeof last);
    return 0;
}

static void pack_beside_a_good_chart(const char *name, const char *text) {
    forget_chart(NULL);
    last.song = song_create();
    song_add_text(&last.song, name, text);
    song_add_text(&last.song, "z.bms", "#BPM 120");
    song_add_sound(&last.song, "a.wav", 10, 1, 1);
    song_add_sound(&last.song, "b.wav", 10, 1, 2);
    song_add_image(&last.song, "i.bmp", 2, 2, 3);
    last.pack = song_pack(&last.song, BPK_PROFILE_COMPACT, strlen(text) % 2 ? BPK_LAYOUT_NESTED : BPK_LAYOUT_LINEAR);
}

const bpk_chart *load_named(const char *name, const char *text, const bpk_chart_options *options) {
    pack_beside_a_good_chart(name, text);
    assert_ok(bpk_chart_load(last.pack, name, options, &last.chart, &error));
    return last.chart;
}

const bpk_chart *load_bms(const char *text) {
    char *whole = bpki_format("%s\n%s", text, strstr(text, "#BPM ") ? "" : "#BPM 120");
    require(whole);
    const bpk_chart_options first_branches = {sizeof first_branches, .draws = &(uint32_t){1}, .draw_count = 1};
    load_named("a.bms", whole, &first_branches);
    free(whole);
    return last.chart;
}

const char *last_warnings(void) {
    return (const char *)last.song.warnings.data;
}

const char *last_file_name(bpk_file_id file) {
    const bpk_file_info *info = bpk_file_get_info(last.pack, file);
    return info ? info->name : "(missing)";
}

const char *refusal_of(const char *name, const char *text) {
    pack_beside_a_good_chart(name, text);
    assert_int_equal(bpk_chart_load(last.pack, name, NULL, &last.chart, NULL), BPK_ERROR_NOT_FOUND);
    assert_int_equal(bpk_pack_summary(last.pack)->chart_count, 1);
    return last_warnings();
}

static void add_text(char *text) {
    require(text);
    put_bytes(&last.notes, text, strlen(text));
    free(text);
}

const char *notes_of(const bpk_chart *chart) {
    static const char digits[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
    last.notes.size = 0;
    const bpk_object *object;
    for (uint32_t i = 0; (object = bpk_chart_object(chart, i)); i++) {
        if (object->kind > BPK_OBJECT_BGM) {
            continue;
        }
        add_text(bpki_format("%s%c%c:%g", last.notes.size ? " " : "", digits[object->channel / 36],
                             digits[object->channel % 36],
                             object->kind == BPK_OBJECT_MINE ? (double)object->value : (double)object->id));
        for (const bpk_object *sound = object->layered; sound; sound = sound->layered) {
            add_text(bpki_format("+%u", sound->id));
        }
        add_text(bpki_format("@%.10g", (double)object->time_us / 1000));
        if (object->kind == BPK_OBJECT_LONG) {
            add_text(bpki_format("-%.10g", (double)object->end_us / 1000));
        }
        if (object->end_id) {
            add_text(bpki_format("/%u", object->end_id));
        }
    }
    put_u8(&last.notes, 0);
    return (const char *)last.notes.data;
}
