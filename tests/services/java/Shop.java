package shop;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import one.profiler.Span;

/** A service to attach to. Its arguments switch on "deadlock" and "spans". It prints "ready" once it works. */
public class Shop {
    static final int TAX_STEPS = 10_000; // the slow release has more
    static final Object STOCK = new Object();
    static final List<byte[]> CACHE = new ArrayList<>();
    static volatile long sink;

    static long price(long seed) {
        for (int i = 0; i < 1_500_000; i++) seed = seed * 31 + (seed >>> 7);
        return seed;
    }

    static long tax(long seed) {
        for (int i = 0; i < TAX_STEPS; i++) seed = seed * 37 + (seed >>> 5);
        return seed;
    }

    static long search(long seed) {
        for (int i = 0; i < 1_000_000; i++) seed = seed * 41 + (seed >>> 3);
        return seed;
    }

    static void remember() {
        CACHE.add(new byte[200_000]);
        if (CACHE.size() > 40) CACHE.remove(0);
    }

    static void reserve() throws InterruptedException {
        synchronized (STOCK) {
            Thread.sleep(8);
        }
    }

    static void serve(boolean spans) throws InterruptedException {
        long checkout = spans ? Span.start() : 0;
        sink = tax(price(sink + 1));
        if (spans) Span.end(checkout, "POST /checkout; id=7");
        long browse = spans ? Span.start() : 0;
        sink = search(sink + 1);
        if (spans) Span.end(browse, "browse");
        remember();
        reserve();
    }

    interface Work {
        void run() throws InterruptedException;
    }

    static void start(String name, Work work) {
        new Thread(() -> {
            try {
                while (true) work.run();
            } catch (InterruptedException e) {
                throw new IllegalStateException(e);
            }
        }, name).start();
    }

    static void deadlock() {
        Object ledger = new Object();
        ReentrantLock till = new ReentrantLock();
        CountDownLatch both = new CountDownLatch(2);
        start("refund", () -> {
            synchronized (ledger) {
                both.countDown();
                both.await();
                till.lock();
            }
        });
        start("audit", () -> {
            till.lock();
            both.countDown();
            both.await();
            synchronized (ledger) {
                sink++;
            }
        });
    }

    public static void main(String[] args) throws InterruptedException {
        List<String> wanted = List.of(args);
        if (wanted.contains("deadlock")) deadlock();
        for (int i = 0; i < 5; i++) serve(false);
        start("worker", () -> serve(wanted.contains("spans")));
        start("restocker", () -> {
            reserve();
            Thread.sleep(3);
        });
        System.out.println("ready");
    }
}
