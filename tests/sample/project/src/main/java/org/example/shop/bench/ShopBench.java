package org.example.shop.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The settings that all benchmarks share. They are short, so that a fork takes under two seconds. For the same reason
 * most of the measured code is chains of dependent multiplications, which a busy neighbour on the core hardly slows.
 */
@Fork(value = 1, jvmArgsAppend = {"-Xms48m", "-Xmx48m", "-XX:+UseSerialGC", "-XX:+AlwaysPreTouch"})
@Warmup(iterations = 3, time = 100, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 1, time = 500, timeUnit = TimeUnit.MILLISECONDS)
public abstract class ShopBench {}
