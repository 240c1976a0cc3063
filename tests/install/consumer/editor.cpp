// Packs a song through the library.
#include <bmspack/packer.h>

int main(int argc, char **argv) {
    return argc == 3 && bpk_packer_pack(argv[1], argv[2], nullptr, nullptr) == BPK_OK ? 0 : 1;
}
