package org.example.shop.pricing;

import org.example.shop.Order;

public final class Receipts {
    private final Checkout checkout;
    private final Signer signer = new HashSigner(0x5eed);

    public Receipts(Checkout checkout) {
        this.checkout = checkout;
    }

    /** The receipt's number. A sale goes through even if it cannot be signed. */
    public long issue(Order order) {
        long amount = checkout.total(order) + Tax.on(order);
        try {
            return signer.sign(amount);
        } catch (Throwable unsigned) {
            return amount;
        }
    }
}
