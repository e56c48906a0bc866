package jmhwhy;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.Collection;
import java.util.Collections;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;

/**
 * Runs async-profiler where `-prof async` cannot: JMH before 1.24 lacks that, and it names a folder after the
 * parameters, however long. The option is LIBRARY;FILE;SETTINGS, then NAME=VALUE for each parameter, encoded as in a URL.
 */
public class Profiler implements InternalProfiler {
    private final String[] words;
    private boolean running;
    private int measured;

    public Profiler(String option) {
        words = option.split(";");
    }

    // The library binds this when it is loaded.
    private native String execute0(String command) throws IOException;

    private void execute(String command) {
        try {
            execute0(command);
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    private boolean isWanted(BenchmarkParams benchmark) {
        try {
            for (int i = 3; i < words.length; i++) {
                String[] pair = words[i].split("=", 2);
                if (benchmark.getParamsKeys().contains(pair[0])
                    && !benchmark.getParam(pair[0]).equals(URLDecoder.decode(pair[1], "UTF-8"))) {
                    return false;
                }
            }
            return true;
        } catch (IOException problem) {
            throw new UncheckedIOException(problem);
        }
    }

    @Override
    public String getDescription() {
        return "async-profiler";
    }

    // It runs through the warm-up too, so that its own start disturbs no measurement.
    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        if (!isWanted(benchmark) || (running && (iteration.getType() == IterationType.WARMUP || measured > 0))) {
            return;
        }
        if (running) {
            execute("stop");
        } else {
            System.load(words[0]);
        }
        execute("start," + words[2]);
        running = true;
    }

    @Override
    public Collection<? extends Result> afterIteration(BenchmarkParams benchmark, IterationParams iteration,
                                                       IterationResult result) {
        if (running && iteration.getType() == IterationType.MEASUREMENT && ++measured == iteration.getCount()) {
            execute("stop");
            new File(words[1]).getParentFile().mkdirs();
            execute("collapsed," + words[2] + ",file=" + words[1]);
        }
        return Collections.emptyList();
    }
}
