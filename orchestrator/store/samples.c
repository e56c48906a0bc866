#include "orchestrator/store/samples.h"

#include "orchestrator/files.h"
#include "orchestrator/profiles/file.h"
#include "orchestrator/store/series.h"
#include "remote/scenario/scenario.h"

char *store_memory_folder(const RunStore *store, const char *folder, Arm side) {
    return g_build_filename(store->folder, folder, "memory", arm_name(side), NULL);
}

static ServiceSample *read_sample(const char *folder) {
    g_autofree char *path = g_build_filename(folder, SAMPLE_FIGURES, NULL);
    g_autoptr(json_t) figures = file_read_json(path, NULL);
    return service_sample_from_json(figures);
}

static Profile *read_live_objects(const char *folder, const Filters *filters) {
    g_autofree char *path = g_build_filename(folder, SAMPLE_LIVE_OBJECTS, NULL);
    g_autoptr(Input) input = input_open(path, NULL);
    g_autoptr(ProfileFile) file = input ? profile_file_open(input, false, NULL) : NULL;
    return file ? profile_file_read(file, NULL, filters, NULL) : NULL;
}

ScenarioSide store_scenario_side(const RunStore *store, const char *folder, Arm side) {
    g_autofree char *memory = store_memory_folder(store, folder, side);
    ScenarioSide samples = {.scored = g_ptr_array_new_with_free_func((GDestroyNotify)service_sample_free),
                            .memory = read_sample(memory),
                            .live = read_live_objects(memory, store->filters),
                            .dumps = g_build_filename(folder, "memory", arm_name(side), SAMPLE_HEAP_DUMPS, NULL)};
    g_auto(Series) series = store_series(store, folder, side, "triage");
    for (size_t i = 0; i < series_count(&series); i++) {
        g_autofree char *fork = series_fork(&series, i);
        ServiceSample *sample = read_sample(fork);
        if (sample)
            g_ptr_array_add(samples.scored, sample);
    }
    return samples;
}
