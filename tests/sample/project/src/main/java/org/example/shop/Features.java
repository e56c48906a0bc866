package org.example.shop;

public final class Features {
    private Features() {}

    public static boolean strictFrames() {
        return Boolean.getBoolean("shop.strict");
    }
}
