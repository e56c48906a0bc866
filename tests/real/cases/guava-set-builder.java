// artifact: com.google.guava:guava
// releases: 24.0-jre 24.1-jre
// form: bump
// source: google/guava#3223
// cause: The builder hashes and rehashes as it goes, to detect hash flooding.
// guilty: ImmutableSet.java SetBuilderImpl
// set: development
package demo;

import com.google.common.collect.ImmutableSet;
import java.util.Random;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final Integer[] values = new Random(1).ints(4000).boxed().toArray(Integer[]::new);

    @Benchmark
    public Object build() {
        ImmutableSet.Builder<Integer> set = ImmutableSet.builder();
        for (Integer value : values) set.add(value);
        return set.build();
    }
}
