package org.example.shop.pricing;

public interface Discount {
    long apply(long cents);
}
