package org.example.shop;

/** An order's lines, column by column. */
public final class Order {
    private final int[] skus;
    private final int[] quantities;
    private final long[] cents;

    public Order(int[] skus, int[] quantities, long[] cents) {
        if (skus.length > Limits.MAX_LINES) {
            throw new IllegalArgumentException("too many lines");
        }
        this.skus = skus;
        this.quantities = quantities;
        this.cents = cents;
    }

    public int lines() {
        return skus.length;
    }

    public int sku(int line) {
        return skus[line];
    }

    public int quantity(int line) {
        return quantities[line];
    }

    public long cents(int line) {
        return cents[line];
    }

    @Override
    public String toString() {
        return "Order of " + lines();
    }
}
