package org.example.shop.store;

import java.util.Random;
import org.example.shop.codec.Checksum;

/** Pages that any number of threads may read. */
public final class PageCache implements AutoCloseable {
    private final byte[][] pages;

    public PageCache(int count, int pageSize) {
        Random random = new Random(count);
        pages = new byte[count][pageSize];
        for (byte[] page : pages) {
            random.nextBytes(page);
        }
    }

    public int read(int id) {
        byte[] page = page(id);
        return Checksum.of(page, page.length);
    }

    public byte[] page(int id) {
        return pages[Math.floorMod(id, pages.length)];
    }

    public int count() {
        return pages.length;
    }

    public String stats() {
        return "pages=" + pages.length;
    }

    @Override
    public void close() {
        for (int id = 0; id < pages.length; id++) {
            pages[id] = null;
        }
    }
}
