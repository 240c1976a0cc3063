#include "packer/song/text/encoding.h"

#include "packer/song/base/text.h"
#include "packer/song/os/charset.h"

#include <utf8proc.h>

#define REPLACEMENT "\xEF\xBF\xBD"

/* How many bytes at the start are UTF-8. */
static size_t utf8_length(byte_cursor bytes) {
    size_t length = 0;
    while (length < bytes.left) {
        utf8proc_int32_t character;
        utf8proc_ssize_t size =
            bytes.at[length] < 0x80
                ? 1
                : utf8proc_iterate(bytes.at + length, (utf8proc_ssize_t)(bytes.left - length), &character);
        if (size < 0) {
            break;
        }
        length += (size_t)size;
    }
    return length;
}

bool bpki_is_utf8(byte_cursor bytes) {
    return utf8_length(bytes) == bytes.left;
}

static bool copy_utf8(byte_buffer *out, byte_cursor bytes) {
    for (bool clean = true;; clean = false) {
        size_t length = utf8_length(bytes);
        put_bytes(out, take_bytes(&bytes, length), length);
        if (!take_bytes(&bytes, 1)) {
            return clean;
        }
        put_bytes(out, REPLACEMENT, 3);
    }
}

/* Whoever says Shift-JIS or EUC-KR means what Windows calls so. iconv's own Shift-JIS even turns '\' into a yen
 * sign. */
static const char *windows_form_of(const char *encoding) {
    static const char *const forms[][2] = {{"shift_jis", "CP932"}, {"shift-jis", "CP932"}, {"shiftjis", "CP932"},
                                           {"sjis", "CP932"},      {"euc-kr", "CP949"},    {"euckr", "CP949"}};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (equals_in_any_case(encoding, forms[i][0])) {
            return forms[i][1];
        }
    }
    return encoding;
}

static bpk_result open_decoder(os_decoder *decoder, const char *encoding, bpk_error *error) {
    os_error failure = *encoding ? bpki_os_decoder_open(decoder, windows_form_of(encoding)) : EINVAL;
    if (failure == EINVAL) {
        return FAIL(error, BPK_ERROR_UNSUPPORTED,
                    "this system cannot convert text from %s: install its converters, or use another build of bmspack",
                    encoding);
    }
    return failure ? FAIL_MEMORY(error) : BPK_OK;
}

bool bpki_encoding_fits(byte_cursor bytes, const char *encoding, bool *failed) {
    os_decoder decoder;
    if (open_decoder(&decoder, encoding, NULL) != BPK_OK) {
        *failed = true;
        return false;
    }
    bpki_os_decode(&decoder, &bytes, NULL);
    bpki_os_decoder_close(&decoder);
    return bytes.left == 0;
}

bpk_result bpki_require_converter(const char *encoding, bpk_error *error) {
    os_decoder decoder;
    bpk_result result = open_decoder(&decoder, encoding, error);
    if (result == BPK_OK) {
        bpki_os_decoder_close(&decoder);
    }
    return result;
}

/* `unit` is how many bytes to pass over where there is no character. */
static bpk_result convert(byte_buffer *out, byte_cursor bytes, const char *encoding, size_t unit, bool *is_clean,
                          bpk_error *error) {
    os_decoder decoder;
    bpk_result result = open_decoder(&decoder, encoding, error);
    if (result != BPK_OK) {
        return result;
    }
    bpki_os_decode(&decoder, &bytes, out);
    *is_clean = bytes.left == 0;
    while (bytes.left > 0) {
        put_bytes(out, REPLACEMENT, 3);
        take_bytes(&bytes, unit < bytes.left ? unit : bytes.left);
        bpki_os_decode(&decoder, &bytes, out);
    }
    bpki_os_decoder_close(&decoder);
    return BPK_OK;
}

bool bpki_is_shaped_like_euc_kr(byte_cursor bytes) {
    while (bytes.left > 0) {
        uint8_t first = take_u8(&bytes), second = first >= 0x80 ? take_u8(&bytes) : 0;
        if (first >= 0x80 && (first < 0xA1 || first == 0xFF || second < 0xA1 || second == 0xFF)) {
            return false;
        }
    }
    return true;
}

bpk_result bpki_encoding_detect(byte_cursor bytes, const char **encoding, bpk_error *error) {
    *encoding = "UTF-8";
    if (bpki_is_utf8(bytes)) {
        return BPK_OK;
    }
    /* With only one of the two, text in the other would pass for it. */
    static const char *const candidates[] = {"CP932", "CP949"};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        bpk_result result = bpki_require_converter(candidates[i], error);
        if (result != BPK_OK) {
            return result;
        }
    }
    /* The order matters: much Japanese text is also valid CP949, and much Korean text valid CP932. */
    bool failed = false;
    bool korean_first = bpki_is_shaped_like_euc_kr(bytes) || !bpki_encoding_fits(bytes, "CP932", &failed);
    *encoding = korean_first && bpki_encoding_fits(bytes, "CP949", &failed) ? "CP949" : "CP932";
    return failed ? FAIL_MEMORY(error) : BPK_OK;
}

typedef struct order_mark {
    const char *bytes, *encoding;
    size_t size, unit;
} order_mark;

/* Returns NULL if the bytes start with none. */
static const order_mark *take_order_mark(byte_cursor *bytes) {
    static const order_mark marks[] = {
        {"\xFF\xFE\0\0", "UTF-32LE", 4, 4}, {"\0\0\xFE\xFF", "UTF-32BE", 4, 4}, {"\xEF\xBB\xBF", "UTF-8", 3, 1},
        {"\xFF\xFE", "UTF-16LE", 2, 2},     {"\xFE\xFF", "UTF-16BE", 2, 2},
    };
    for (const order_mark *mark = marks; mark < marks + COUNT_OF(marks); mark++) {
        if (bytes->left >= mark->size && memcmp(bytes->at, mark->bytes, mark->size) == 0) {
            take_bytes(bytes, mark->size);
            return mark;
        }
    }
    return NULL;
}

size_t bpki_list_readings(byte_cursor bytes, const char *readings[READING_COUNT], bool *failed) {
    size_t count = 1;
    const char *other = strcmp(readings[0], "CP932") == 0 ? "CP949" : "CP932";
    if (bpki_encoding_fits(bytes, other, failed)) {
        readings[count++] = other;
    }
    /* A system without this converter only reads no Chinese. */
    bool is_lacking = false;
    if (bpki_encoding_fits(bytes, "GBK", &is_lacking)) {
        readings[count++] = "GBK";
    }
    *failed |= is_lacking && bpki_require_converter("GBK", NULL) != BPK_ERROR_UNSUPPORTED;
    return count;
}

/* Most of any Korean text, loan words for instruments included. Other bytes spread over all 2,350 syllables. */
static const char common_syllables[] =
    "가각간갈감강같개거건걸검것게겨격결경계고곡곳공과관광교구국군그극근글금기긴길김까꽃꿈끝나난날남내너널네녀년노녹놀"
    "누눈느는늘능니님다단달담당대더던데델도독동되된두둥드든들등디딩따때또라락란람랑래랙랜램러럭런럼레렉려력련로록론롤"
    "루르른를름리릭린림립링마막만많말망매맨머메멜며면명모목몬몽무문물뮤미민밀바박반발밤방배백버번벌법베벨변별병보복본"
    "봄부북분불브블비빛빠사산살삼상새색샘생서석선설성세션소속손솔송쇼수순쉬슈스슬습시식신실심싱아악안않알암앙애앤야약"
    "양어억언얼업없었에엔엘여역연열영예오온올와완왕외요용우운울움워원월웨위유윤으은을음의이인일임입있자작잔장재저적전"
    "절점정제젤져조족존종좌주죽준중즈즐지직진질집차착창채처천철첫청체초최추축출춤츠치친침카칼캐커컬컷케코콘쿠크클키킥"
    "킹타탄탈탐탑태터턴테템토톤톰통투트특티틱틴팅파판팝패퍼펑페편평포폭표풍퓨프플피픽필하학한할함합항해햇행향허험헤현"
    "형호혼화환활황회효후훈휘희히힘힙";

static bool is_common(int32_t character, byte_cursor spelling, bool is_korean) {
    bool is_sign = (character >= 0x2010 && character <= 0x303F) || (character >= 0xFF01 && character <= 0xFF5E);
    return is_sign || (is_korean ? bpki_find_bytes(text_cursor(common_syllables), spelling) != NULL
                                 : character >= 0x4E00 && character <= 0x9FFF);
}

bool bpki_reads_naturally(byte_cursor text, const char *encoding) {
    enum { FEWEST_CHARACTERS = 3, MOST_CHARACTERS = 4096 };
    bool is_korean = strcmp(encoding, "CP949") == 0;
    if (!is_korean && strcmp(encoding, "CP932") != 0) {
        return false;
    }
    size_t count = 0, common_count = 0;
    while (text.left > 0 && count < MOST_CHARACTERS) {
        utf8proc_int32_t character = 0;
        utf8proc_ssize_t size = utf8proc_iterate(text.at, (utf8proc_ssize_t)text.left, &character);
        size_t length = size > 0 ? (size_t)size : 1;
        byte_cursor spelling = take_part(&text, length);
        /* Korean and Chinese bytes give half-width kana, and hardly ever these. */
        if (!is_korean && character >= 0x3041 && character <= 0x30FA) {
            return true;
        }
        count += character >= 0x80;
        common_count += character >= 0x80 && is_common(character, spelling, is_korean);
    }
    return count >= FEWEST_CHARACTERS && 4 * common_count >= 3 * count;
}

bool bpki_encoding_needs_guess(byte_cursor bytes) {
    return !take_order_mark(&bytes) && !bpki_is_utf8(bytes);
}

bpk_result bpki_decode_text(byte_buffer *out, byte_cursor bytes, const char *encoding, bool *is_clean,
                            bpk_error *error) {
    const order_mark *mark = take_order_mark(&bytes);
    bpk_result result = BPK_OK;
    if (mark) {
        encoding = mark->encoding;
    } else if (!encoding || !*encoding) {
        result = bpki_encoding_detect(bytes, &encoding, error);
    }
    if (result != BPK_OK) {
        return result;
    }
    if (strcmp(encoding, "UTF-8") == 0) {
        *is_clean = copy_utf8(out, bytes);
    } else {
        result = convert(out, bytes, encoding, mark ? mark->unit : 1, is_clean, error);
    }
    return result == BPK_OK ? buffer_result(out, error) : result;
}

static const struct {
    const char *meant, *read_as;
} garblings[GARBLING_COUNT] = {{"CP932", "CP437"}, {"CP932", "CP850"}, {"CP949", "CP437"}, {"CP949", "CP850"},
                               {"CP932", "GBK"},   {"CP932", "CP949"}, {"CP949", "GBK"},   {"CP949", "CP932"}};

static bool decode_whole(byte_cursor bytes, const char *encoding, byte_buffer *out) {
    os_decoder decoder;
    os_error failure = bpki_os_decoder_open(&decoder, encoding);
    if (failure) {
        out->failed |= failure == ENOMEM;
        return false;
    }
    bpki_os_decode(&decoder, &bytes, out);
    bpki_os_decoder_close(&decoder);
    return bytes.left == 0 && !out->failed;
}

static bool is_shift_jis_lead(int byte) {
    return (byte >= 0x81 && byte <= 0x9F) || (byte >= 0xE0 && byte <= 0xFC);
}

/* The unzip took the second half of a character for a separator, and made a folder. */
static void restore_backslash_trails(byte_buffer *bytes) {
    for (size_t i = 0; i + 1 < bytes->size; i++) {
        if (is_shift_jis_lead(bytes->data[i]) && bytes->data[++i] == '/') {
            bytes->data[i] = '\\';
        }
    }
}

bool bpki_ungarble(byte_cursor path, unsigned garbling, byte_buffer *meant) {
    byte_buffer bytes = {0};
    bool is_recovered = bpki_os_encode(garblings[garbling].read_as, path, &bytes);
    if (is_recovered && strcmp(garblings[garbling].meant, "CP932") == 0) {
        restore_backslash_trails(&bytes);
    }
    is_recovered = is_recovered && decode_whole(buffer_cursor(&bytes), garblings[garbling].meant, meant);
    put_u8(meant, 0);
    meant->failed |= bytes.failed;
    bpki_buffer_free(&bytes);
    return is_recovered && !meant->failed;
}
