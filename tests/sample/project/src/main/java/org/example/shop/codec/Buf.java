package org.example.shop.codec;

/** A big-endian write buffer of fixed size. */
public final class Buf {
    private final byte[] data;
    private int size;

    public Buf(int capacity) {
        data = new byte[capacity];
    }

    public void reset() {
        size = 0;
    }

    public void putInt(int value) {
        int at = size;
        if (at + 4 > data.length) {
            throw new IllegalStateException("buffer full");
        }
        data[at] = (byte) (value >>> 24);
        data[at + 1] = (byte) (value >>> 16);
        data[at + 2] = (byte) (value >>> 8);
        data[at + 3] = (byte) value;
        size = at + 4;
    }

    public void putLong(long value) {
        putInt((int) (value >>> 32));
        putInt((int) value);
    }

    public byte[] array() {
        return data;
    }

    public int size() {
        return size;
    }
}
