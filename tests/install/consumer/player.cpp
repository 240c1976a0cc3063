// Loads the first chart of any song, and counts its files.
#include <bmspack/song.h>
#include <cstdio>

int main(int argc, char **argv) {
    bpk_pack *pack = nullptr;
    bpk_chart *chart = nullptr;
    bpk_loader *loader = nullptr;
    const bool loaded = argc == 2 && bpk_song_open(argv[1], nullptr, &pack, nullptr) == BPK_OK &&
                        bpk_chart_load(pack, nullptr, nullptr, &chart, nullptr) == BPK_OK &&
                        bpk_loader_start(pack, chart, nullptr, &loader, nullptr) == BPK_OK &&
                        bpk_loader_wait(loader, BPK_TIME_ALL, nullptr) == BPK_OK;
    if (loaded) {
        std::printf("%s, %u files\n", bpk_chart_get_info(chart)->title, bpk_pack_summary(pack)->file_count);
    }
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    return loaded ? 0 : 1;
}
