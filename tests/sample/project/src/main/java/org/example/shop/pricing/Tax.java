package org.example.shop.pricing;

import org.example.shop.Order;

public final class Tax {
    private Tax() {}

    /** The tax in cents. What is rounded off one line is carried to the next. */
    public static long on(Order order) {
        long tax = 0;
        long carried = 0;
        for (int line = 0; line < order.lines(); line++) {
            long due = order.cents(line) * 19 + carried;
            tax += due / 100;
            carried = due % 100;
        }
        return tax;
    }

    public static String label() {
        return "VAT";
    }
}
