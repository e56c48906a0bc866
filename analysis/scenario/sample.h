// What one sample of a scenario has beside its score and its profile. It is stored as service/sample.json.
#pragma once

#include "analysis/scenario/load.h"

typedef struct {
    char *name;   // `shop: queue_depth{topic="a"}`
    bool is_rate; // a counter, given for each second
    GArray *points;
} Metric;

typedef struct {
    double instances, bytes;
} ClassSize;

typedef struct {
    LoadResult load;
    double cpu;          // the nanoseconds that the services used in the window
    GArray *pauses;      // seconds into the window, to the nanoseconds of a collector's pause
    GPtrArray *metrics;  // Metric
    GHashTable *classes; // a name, to the ClassSize of its live objects; only in a sample of memory
    GPtrArray *dumps;    // the names of its heap dumps
    GPtrArray *lent;     // the files that it took from head
    json_t *live;        // a service's name, to the bytes of its live objects; only in a sample of memory
} ServiceSample;

ServiceSample *service_sample_new(void);
void service_sample_free(ServiceSample *sample);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ServiceSample, service_sample_free)

// Takes the name and the points.
void service_sample_add_metric(ServiceSample *sample, char *name, bool is_rate, GArray *points);

// Adds what one JVM printed: its log of collections, whose window began at `uptime`; and GC.class_histogram.
void service_sample_add_pauses(ServiceSample *sample, const char *log, double uptime, double seconds);
void service_sample_add_classes(ServiceSample *sample, const char *service, const char *histogram);

// The requests that did not fail.
double service_sample_served(const ServiceSample *sample);

json_t *service_sample_to_json(const ServiceSample *sample);
ServiceSample *service_sample_from_json(const json_t *object); // NULL unless it is of a version that we read
