// Loads a pack's first chart with all of its sounds and images.
#include <bmspack/bmspack.h>
#include <cstdio>

int main(int argc, char **argv) {
    if (argc != 2) {
        return 2;
    }
    bpk_pack *pack = nullptr;
    bpk_chart *chart = nullptr;
    bpk_loader *loader = nullptr;
    bpk_error error;
    const bool loaded = bpk_pack_open_file(argv[1], nullptr, &pack, &error) == BPK_OK &&
                        bpk_chart_load(pack, nullptr, nullptr, &chart, &error) == BPK_OK &&
                        bpk_loader_start(pack, chart, nullptr, &loader, &error) == BPK_OK &&
                        bpk_loader_wait(loader, BPK_TIME_ALL, &error) == BPK_OK;
    if (loaded) {
        const bpk_summary *summary = bpk_pack_summary(pack);
        std::printf("%s, %s, %s, %u files\n", bpk_chart_get_info(chart)->title,
                    summary->profile == BPK_PROFILE_INSTANT ? "instant" : "compact",
                    summary->layout == BPK_LAYOUT_LINEAR ? "linear" : "nested", summary->file_count);
    } else {
        std::puts(error.message);
    }
    bpk_loader_close(loader);
    bpk_chart_close(chart);
    bpk_pack_close(pack);
    return loaded ? 0 : 1;
}
