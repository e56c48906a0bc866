// What services' Prometheus endpoints said during a window.
#pragma once

#include "analysis/scenario/sample.h"

typedef struct Scrapes Scrapes;

// `labels` are put on every series, as `a="b",c="d"`.
Scrapes *scrapes_new(const char *labels);
void scrapes_free(Scrapes *scrapes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scrapes, scrapes_free)

// `text` has each scrape in Prometheus's text format, after a line `# jmhwhy UNIX_SECONDS`. Returns how many figures
// it held; lines that are none are passed over.
size_t scrapes_add(Scrapes *scrapes, const char *service, const char *text);

// All of them as OpenMetrics, with their times. The caller frees it.
char *scrapes_to_openmetrics(const Scrapes *scrapes);

// Gives the sample the series that can be charted, for a window that began at that Unix time.
void scrapes_chart(const Scrapes *scrapes, double started, ServiceSample *sample);
