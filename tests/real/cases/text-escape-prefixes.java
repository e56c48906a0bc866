// artifact: org.apache.commons:commons-text
// releases: 1.7 1.6
// form: sources
// needs: org.apache.commons:commons-lang3:3.9
// source: Release 1.7, reversed
// cause: First characters are looked up in a HashSet, not a BitSet.
// guilty: LookupTranslator.java prefixSet
// set: development
package demo;

import org.apache.commons.text.StringEscapeUtils;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final String text = lines(40, i -> "\u0417\u0430\u043a\u0430\u0437 ".repeat(10) + i);

    @Benchmark
    public Object escape() {
        return StringEscapeUtils.escapeHtml4(text);
    }
}
