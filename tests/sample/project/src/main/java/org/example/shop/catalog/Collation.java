package org.example.shop.catalog;

public final class Collation {
    private Collation() {}

    /** A key that is the same for names that differ only in ASCII case. */
    public static long key(String name) {
        long key = 1125899906842597L;
        for (int i = 0; i < name.length(); i++) {
            key = Long.rotateLeft((key ^ (name.charAt(i) | 0x20)) * 0x100000001b3L, 29) * 0x9e3779b97f4a7c15L;
        }
        return key;
    }
}
