package org.example.shop.pricing;

import org.apache.commons.lang3.RandomStringUtils;

public final class Coupons {
    /** Nothing that can be misread: no I, O, 0 or 1. */
    private static final String ALPHABET = "ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

    private Coupons() {}

    public static String newCode() {
        return RandomStringUtils.random(16, ALPHABET);
    }

    public static boolean looksValid(String code) {
        return code.length() == 16;
    }
}
