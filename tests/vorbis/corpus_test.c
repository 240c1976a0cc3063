/* test_vorbis_corpus FOLDER: every Ogg file below the folder, against libvorbis and on each path. */
#include "tests/vorbis/compare.h"

#include <ftw.h>
#include <strings.h>

static const char *folder;
static unsigned file_count;
static int largest_gap_in_steps;

static int check_file(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status;
    (void)place;
    const char *extension = strrchr(path, '.');
    if (kind != FTW_F || !extension || strcasecmp(extension, ".ogg") != 0) {
        return 0;
    }
    byte_buffer file = read_whole_file(path);
    test_stream stream = stream_from_ogg(buffer_cursor(&file));
    decoded_stream ours = decode_on_every_path(&stream);
    int steps = compare_with_libvorbis(&stream, &ours).largest_gap_in_steps;
    if (steps > 2) {
        print_error("%s is %d steps from libvorbis\n", path, steps);
    }
    largest_gap_in_steps = steps > largest_gap_in_steps ? steps : largest_gap_in_steps;
    file_count++;
    decoded_free(&ours);
    stream_free(&stream);
    bpki_buffer_free(&file);
    return 0;
}

static void every_file_is_within_two_steps_of_libvorbis(void **state) {
    (void)state;
    assert_int_equal(nftw(folder, check_file, 16, 0), 0);
    print_message("%u files, at most %d steps apart\n", file_count, largest_gap_in_steps);
    assert_true(file_count > 0);
    assert_in_range(largest_gap_in_steps, 0, 2);
}

int main(int count, char **words) {
    require(count == 2);
    folder = words[1];
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_file_is_within_two_steps_of_libvorbis)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
