// artifact: org.apache.commons:commons-lang3
// releases: 3.14.0 3.15.0
// form: sources
// set: development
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
