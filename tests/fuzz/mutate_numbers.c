/* A mutator for text. libFuzzer's own seldom turns one number into another without breaking what is around it. */
#include "tests/support/support.h"

#include <ctype.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static bool is_in_number(uint8_t character) {
    return isdigit(character) || character == '.' || character == '-';
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned int seed) {
    static const char *const numbers[] = {
        "0",   "-1",   "1",    "2",      "3",      "8",          "16",         "52",    "0.5",    "255",
        "999", "1000", "1e-9", "1e-308", "4e-324", "2147483647", "4294967295", "9e+18", "1e+308", "-1e+308",
    };
    uint64_t state = seed;
    size_t start = random_below(&state, (uint32_t)size);
    while (start < size && !is_in_number(data[start])) {
        start++;
    }
    while (start > 0 && is_in_number(data[start - 1])) {
        start--;
    }
    size_t end = start;
    while (end < size && is_in_number(data[end])) {
        end++;
    }
    const char *number = numbers[random_below(&state, COUNT_OF(numbers))];
    size_t length = strlen(number), new_size = size - (end - start) + length;
    if (start == end || new_size > max_size || random_below(&state, 3) == 0) {
        return LLVMFuzzerMutate(data, size, max_size);
    }
    memmove(data + start + length, data + end, size - end);
    for (size_t i = 0; i < length; i++) {
        data[start + i] = (uint8_t)number[i];
    }
    return new_size;
}
