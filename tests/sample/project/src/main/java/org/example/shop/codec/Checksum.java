package org.example.shop.codec;

public final class Checksum {
    private Checksum() {}

    public static int of(byte[] data, int length) {
        int hash = 0x811c9dc5;
        for (int i = 0; i < length; i++) {
            hash = Integer.rotateLeft((hash ^ data[i]) * 0x01000193, 13) * 0x85ebca6b;
        }
        return hash;
    }

    public static String algorithm() {
        return "fnv";
    }
}
