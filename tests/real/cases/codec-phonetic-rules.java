// artifact: commons-codec:commons-codec
// releases: 1.9 1.8
// form: sources
// source: CODEC-174, reversed
// cause: Every rule is tried at every position.
// guilty: PhoneticEngine.java finalRules
// set: development
package demo;

import org.apache.commons.codec.language.bm.BeiderMorseEncoder;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final BeiderMorseEncoder encoder = new BeiderMorseEncoder();

    @Benchmark
    public Object encode() throws Exception {
        return encoder.encode("Angelo");
    }
}
