package org.example.shop.store;

import java.util.concurrent.locks.LockSupport;

/** Looks over the cache in the background. */
public final class Sweeper implements AutoCloseable {
    private final Thread thread = new Thread(this::sweep, "sweeper");
    private final PageCache cache;
    private volatile boolean open = true;
    private volatile int lastSeen;

    public Sweeper(PageCache cache) {
        this.cache = cache;
        thread.setDaemon(true);
        thread.start();
    }

    private void sweep() {
        for (int id = 0; open; id++) {
            lastSeen = cache.read(id);
            LockSupport.parkNanos(50_000_000);
        }
    }

    @Override
    public void close() throws InterruptedException {
        open = false;
        LockSupport.unpark(thread);
        thread.join();
    }
}
