package org.example.shop.pricing;

public interface Signer {
    long sign(long amount);
}
