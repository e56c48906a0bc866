// artifact: commons-codec:commons-codec
// releases: 1.16.0 1.16.1
// form: sources
// set: development
package demo;

import org.apache.commons.codec.binary.Base64;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final byte[] bytes = lines(50, i -> "left the north harbour " + i).getBytes();

    @Benchmark
    public Object encode() {
        return Base64.encodeBase64(bytes);
    }
}
