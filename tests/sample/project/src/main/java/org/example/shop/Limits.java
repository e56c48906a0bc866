package org.example.shop;

public final class Limits {
    public static final int MAX_LINES = 4096;
    public static final int SIGNATURE_ROUNDS = 320;

    private Limits() {}
}
