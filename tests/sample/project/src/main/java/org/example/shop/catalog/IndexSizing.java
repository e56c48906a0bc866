package org.example.shop.catalog;

final class IndexSizing {
    private IndexSizing() {}

    /** A power of two that is larger than the number of entries. */
    static int slotsFor(int entries) {
        return Integer.highestOneBit(entries) * 8;
    }
}
