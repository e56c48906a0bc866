// artifact: org.apache.commons:commons-lang3
// releases: 3.13.0 3.12.0
// form: sources
// source: LANG-1675, reversed
// cause: Each number becomes a string of its own for a StringJoiner.
// guilty: StringUtils.java joiner
// set: held-out
package demo;

import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final int[] numbers = IntStream.range(0, 500).toArray();

    @Benchmark
    public Object join() {
        return StringUtils.join(numbers, ',');
    }
}
