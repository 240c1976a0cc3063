// Uses the lowest layer alone.
#include <bmspack/chunks.h>
#include <cstdio>

int main() {
    std::printf("%08X\n", bpk_hash32("kick.wav"));
}
