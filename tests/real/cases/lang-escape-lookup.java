// artifact: org.apache.commons:commons-lang3
// releases: 3.4 3.3.2
// form: sources
// source: Release 3.4, reversed
// cause: Every position is looked up, whatever its first character.
// guilty: LookupTranslator.java prefixSet
// set: held-out
package demo;

import org.apache.commons.lang3.StringEscapeUtils;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final String text = lines(40, i -> "Order " + i + " left the north harbour on Tuesday & should arrive by noon.");

    @Benchmark
    public Object escape() {
        return StringEscapeUtils.escapeHtml4(text);
    }
}
