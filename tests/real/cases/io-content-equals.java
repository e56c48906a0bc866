// artifact: commons-io:commons-io
// releases: 2.9.0 2.8.0
// form: sources
// source: Release 2.9.0, reversed
// cause: The streams are compared a byte at a time.
// guilty: IOUtils.java bufferedInput1
// set: development
package demo;

import java.io.ByteArrayInputStream;
import org.apache.commons.io.IOUtils;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final byte[] bytes = new byte[20_000];

    @Benchmark
    public boolean compare() throws Exception {
        return IOUtils.contentEquals(new ByteArrayInputStream(bytes), new ByteArrayInputStream(bytes));
    }
}
