// artifact: org.apache.commons:commons-lang3
// releases: 3.14.0 3.15.0
// form: sources
// source: Release 3.15.0
// cause: Random strings come from the strong SecureRandom.
// guilty: RandomStringUtils.java ThreadLocalRandom
// set: development
package demo;

import org.apache.commons.lang3.RandomStringUtils;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    @Benchmark
    public Object name() {
        return RandomStringUtils.randomAlphabetic(12);
    }
}
