package org.example.shop.pricing;

import org.example.shop.Order;

public final class Checkout {
    private final Discount[] discounts;

    public Checkout(int lines) {
        discounts = new Discount[lines];
        for (int line = 0; line < lines; line++) {
            discounts[line] = Discounts.forLine(line);
        }
    }

    public long total(Order order) {
        long total = 0;
        for (int line = 0; line < order.lines(); line++) {
            total += discounts[line].apply(order.cents(line)) * order.quantity(line);
        }
        return total;
    }

    public String describe() {
        return discounts.length + " discounts";
    }
}
