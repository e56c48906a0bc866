package org.example.shop.bench;

import java.util.concurrent.TimeUnit;
import org.example.shop.Order;
import org.example.shop.codec.Buf;
import org.example.shop.codec.Framer;
import org.example.shop.codec.OrderCodec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class CodecBench extends ShopBench {
    @Param("64")
    int lines;

    private final OrderCodec codec = new OrderCodec();
    private final Framer framer = new Framer();
    private final Buf out = new Buf(8192);
    private Order order;

    @Setup
    public void prepare() {
        order = Fixtures.order(lines);
    }

    @Benchmark
    public Buf encode() {
        out.reset();
        codec.encode(order, out);
        return out;
    }

    @Benchmark
    public Buf frame() {
        return framer.frame(order);
    }
}
