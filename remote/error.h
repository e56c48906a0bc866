// How the repository and the benchmark host fail.
#pragma once

#include <glib.h>

#define REMOTE_ERROR g_quark_from_static_string("jmhwhy-remote")

typedef enum {
    REMOTE_ERROR_REPOSITORY,     // no git repository, or one that cannot be read or sent
    REMOTE_ERROR_MISSING_COMMIT, // an unknown ref, or history or blobs that this clone lacks
    REMOTE_ERROR_CONNECTION,     // the host cannot be reached, or not again
    REMOTE_ERROR_HOST_KEY,       // the host's key is unknown or wrong
    REMOTE_ERROR_LOGIN,          // the host refused our keys
    REMOTE_ERROR_SETUP,          // a tool is missing on the host and cannot be installed
    REMOTE_ERROR_COMMAND,        // one of our own commands failed there
    REMOTE_ERROR_BUILD,          // the project's build failed
    REMOTE_ERROR_JAR,            // the build left no benchmark jar, or several
    REMOTE_ERROR_DATA,           // a data set did not download, unpack or match
    REMOTE_ERROR_PROFILER,       // async-profiler is missing, damaged or wrote no samples
    REMOTE_ERROR_JVM,            // not HotSpot, or another profiler is loaded
    REMOTE_ERROR_FORK,           // a benchmark threw, crashed or left no result
    REMOTE_ERROR_HUNG,           // a job passed its deadline and was killed
    REMOTE_ERROR_UNSAFE,         // the host sent back too much, or a path outside the folder
    REMOTE_ERROR_HOST_DISK,      // the host's disk is full, or a job was killed before it could fill it
    REMOTE_ERROR_STORAGE,        // a file of the run folder could not be written
    REMOTE_ERROR_ATTACH,         // a running JVM cannot be reached or profiled
    REMOTE_ERROR_CONFLICT,       // another profiler is at work in it
    REMOTE_ERROR_KUBECTL,        // kubectl is missing, or could not list the Pods
    REMOTE_ERROR_SCENARIO,       // a service died or was never ready, or the load failed or gave no score
} RemoteError;
