package org.example.shop.bench;

import org.example.shop.Order;
import org.example.shop.pricing.Checkout;
import org.example.shop.pricing.Coupons;
import org.example.shop.pricing.Receipts;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class PricingBench extends ShopBench {
    private Order order;
    private Checkout checkout;
    private Receipts receipts;

    @Setup
    public void prepare() {
        order = Fixtures.order(48);
        checkout = new Checkout(order.lines());
        receipts = new Receipts(checkout);
    }

    @Benchmark
    public long total() {
        return checkout.total(order);
    }

    @Benchmark
    public long receipt() {
        return receipts.issue(order);
    }

    @Benchmark
    public String coupon() {
        return Coupons.newCode();
    }
}
