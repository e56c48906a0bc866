#include "orchestrator/config/config.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const char *data, size_t size) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Config) config = config_parse(data, size, CONFIG_FILE, &error);
    fuzz_check_outcome(config, error);
    if (config) {
        json_decref(config_to_json(config));
        config_timing_of(config, "org.example.Bench.ic4_read");
        config_suite_of_section(config, "Single-Thread Results");
    }
    return 0;
}
