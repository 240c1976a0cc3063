#include "runtime/codecs/vorbis/recoded/reading.h"

bool bpki_recoder_read_symbols(vorbis_recoder *recoder) {
    return read_symbols(recoder);
}
