package org.example.shop.store;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.example.shop.Settings;

/** Reads every page back, on a thread of its own. */
public final class Verifier implements AutoCloseable {
    private final ExecutorService pool = Executors.newSingleThreadExecutor();
    private final int passes = Settings.number("verify.passes");

    public long verify(PageCache cache) throws InterruptedException, ExecutionException {
        return pool.submit(() -> digest(cache)).get();
    }

    private long digest(PageCache cache) {
        long digest = 0;
        for (int pass = 0; pass < passes; pass++) {
            for (int id = 0; id < cache.count(); id++) {
                digest = digest * 31 + cache.read(id);
            }
        }
        return digest;
    }

    @Override
    public void close() {
        pool.shutdownNow();
    }
}
