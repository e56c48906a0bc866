package org.example.shop.codec;

import org.example.shop.Order;

public final class OrderCodec {
    public void encode(Order order, Buf out) {
        out.putInt(order.lines());
        for (int line = 0; line < order.lines(); line++) {
            encodeLine(order, line, out);
        }
    }

    private void encodeLine(Order order, int line, Buf out) {
        out.putInt(order.sku(line));
        out.putInt(order.quantity(line));
        out.putLong(order.cents(line));
    }

    public String formatName() {
        return "order-v1";
    }
}
