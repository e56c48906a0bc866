// artifact: com.google.re2j:re2j
// releases: 1.7 1.6
// form: sources
// source: Release 1.7, reversed
// cause: The pool of machines takes a lock.
// guilty: RE2.java synchronized
// set: development
package demo;

import com.google.re2j.Pattern;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final Pattern digit = Pattern.compile("[0-9]");

    @Benchmark
    public boolean match() {
        return digit.matcher("7").matches();
    }
}
