// artifact: org.apache.commons:commons-lang3
// releases: 3.5 3.4
// form: sources
// source: Release 3.5, reversed
// cause: The array is searched once for each value that is to go.
// guilty: ArrayUtils.java occurrences
// set: development
package demo;

import java.util.stream.IntStream;
import org.apache.commons.lang3.ArrayUtils;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final int[] all = IntStream.range(0, 4000).toArray(), unwanted = IntStream.range(3000, 4000).toArray();

    @Benchmark
    public Object remove() {
        return ArrayUtils.removeElements(all, unwanted);
    }
}
