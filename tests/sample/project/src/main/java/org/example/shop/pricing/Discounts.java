package org.example.shop.pricing;

public final class Discounts {
    private Discounts() {}

    /** The campaign that runs on a line of an order. */
    public static Discount forLine(int line) {
        return share(3 + line % 3);
    }

    private static Discount share(int shift) {
        return new Discount() {
            @Override
            public long apply(long cents) {
                return cents - (cents >> shift);
            }
        };
    }

    record Voucher(long worth) implements Discount {
        @Override
        public long apply(long cents) {
            return cents - worth;
        }
    }

    record Ceiling(long most) implements Discount {
        @Override
        public long apply(long cents) {
            return Math.min(cents, most);
        }
    }
}
