package org.example.shop.bench;

import java.util.concurrent.TimeUnit;
import org.example.shop.store.Journal;
import org.example.shop.store.PageCache;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Group;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

@State(Scope.Benchmark)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 1, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 200, timeUnit = TimeUnit.MILLISECONDS)
public class LatencyBench extends ShopBench {
    private final PageCache cache = new PageCache(16, 4096);
    private final Journal journal = new Journal();
    private final byte[] backup = new byte[4 << 20];

    @State(Scope.Thread)
    public static class Batch {
        @Param({"4096", "16384"})
        int bytes;

        byte[] content;

        @Setup
        public void fill() {
            content = new byte[bytes];
        }
    }

    @Benchmark
    @BenchmarkMode(Mode.SampleTime)
    public long seal(Batch batch) {
        return journal.commit(batch.content);
    }

    @Benchmark
    @BenchmarkMode(Mode.SingleShotTime)
    @Warmup(iterations = 2)
    @Measurement(iterations = 8)
    public long restore() {
        return journal.commit(backup);
    }

    @Benchmark
    @Group("mixed")
    @BenchmarkMode(Mode.AverageTime)
    public int reader() {
        return cache.read(0);
    }

    @Benchmark
    @Group("mixed")
    @BenchmarkMode(Mode.AverageTime)
    public long writer() {
        return journal.commit(cache.page(1));
    }
}
