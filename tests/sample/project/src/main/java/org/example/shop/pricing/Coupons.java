package org.example.shop.pricing;

import org.apache.commons.lang3.RandomStringUtils;

public final class Coupons {
    private Coupons() {}

    public static String newCode() {
        return RandomStringUtils.randomAlphanumeric(16);
    }

    public static boolean looksValid(String code) {
        return code.length() == 16;
    }
}
