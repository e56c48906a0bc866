// Unpacking, decoding and sniffing.
#include "orchestrator/input.h"
#include "analysis/text/plain.h"
#include "tests/fuzz/fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    g_autofree char *text = text_strip(text_drop_escapes(text_decode(data, size))), *plain = plain_text(text);
    g_assert_true(g_utf8_validate(text, -1, NULL) && !strchr(text, '\r'));
    g_assert_true(g_utf8_validate(plain, -1, NULL) && !strchr(plain, '\033'));

    int fd = memfd_create("input", 0);
    g_assert_cmpint(pwrite(fd, data, size, 0), ==, size);
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) input = input_adopt(fd, "input", &error);
    g_autoptr(GBytes) all = input ? input_read_all(input, 1 << 20, &error) : NULL;
    fuzz_check_outcome(all, error);
    return 0;
}
