// artifact: org.jsoup:jsoup
// releases: 1.12.1 1.12.2
// form: sources
// source: jhy/jsoup#1327
// cause: The tokeniser builds the message of an assertion at every step.
// guilty: Tokeniser.java Validate.isTrue
// set: development
package demo;

import org.jsoup.Jsoup;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final String page = lines(60, i -> "<div class=row id=r" + i + "><a href=/item/" + i + ">Item</a><p>A <b>word</b></p></div>");

    @Benchmark
    public Object parse() {
        return Jsoup.parse(page);
    }
}
