#include "tests/fuzz/classes.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    if (size >= 4 && memcmp(data, "xCAxFExBAxBE", 4) != 0)
        fuzz_classes(data, size);
    return 0;
}
