package org.example.shop.bench;

import java.util.concurrent.ExecutionException;
import org.example.shop.store.Journal;
import org.example.shop.store.PageCache;
import org.example.shop.store.Sweeper;
import org.example.shop.store.Verifier;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Threads;

public class StoreBench extends ShopBench {
    @State(Scope.Benchmark)
    public static class Store {
        final Journal journal = new Journal();
        final byte[] batch = new byte[48 * 1024];
        PageCache cache;
        Sweeper sweeper;
        Verifier verifier;

        @Setup(Level.Iteration)
        public void open() {
            cache = new PageCache(512, 1024);
            sweeper = new Sweeper(cache);
            verifier = new Verifier();
        }

        @TearDown(Level.Iteration)
        public void close() throws InterruptedException {
            verifier.close();
            sweeper.close();
            cache.close();
        }
    }

    @State(Scope.Thread)
    public static class Cursor {
        int next;
    }

    @Benchmark
    public int read(Store store, Cursor cursor) {
        return store.cache.read(cursor.next++);
    }

    @Benchmark
    @Threads(2)
    public int readShared(Store store, Cursor cursor) {
        return store.cache.read(cursor.next++);
    }

    @Benchmark
    public long commit(Store store) {
        return store.journal.commit(store.batch);
    }

    @Benchmark
    public long verify(Store store) throws InterruptedException, ExecutionException {
        return store.verifier.verify(store.cache);
    }
}
