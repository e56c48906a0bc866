package org.example.shop.store;

import org.example.shop.codec.Checksum;

/** Seals batches of changes into a chain of checksums. */
public final class Journal {
    private long chain;
    private long commits;

    public long commit(byte[] batch) {
        chain = chain * 31 + Checksum.of(batch, batch.length);
        commits++;
        return chain;
    }

    public String stats() {
        return "commits=" + commits;
    }
}
