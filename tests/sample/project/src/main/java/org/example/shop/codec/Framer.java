package org.example.shop.codec;

import org.example.shop.Order;

/** Makes the frame that goes on the wire: an encoded order, then its checksum. */
public final class Framer {
    private final OrderCodec codec = new OrderCodec();
    private final Buf out = new Buf(8192);

    public Buf frame(Order order) {
        out.reset();
        codec.encode(order, out);
        out.putInt(Checksum.of(out.array(), out.size()));
        return out;
    }
}
