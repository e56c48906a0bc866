// artifact: org.jsoup:jsoup
// releases: 1.16.2 1.16.1
// form: sources
// needs: com.google.code.findbugs:jsr305:3.0.2
// source: Release 1.16.2, reversed
// cause: A structural selector no longer remembers what it has matched.
// guilty: StructuralEvaluator.java memoMatches
// set: held-out
package demo;

import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final String page = lines(60, i -> "<div class=row id=r" + i + "><a href=/item/" + i + ">Item</a><p>A <b>word</b></p></div>");
    final Document document = Jsoup.parse(page);

    @Benchmark
    public Object select() {
        return document.select("div:contains(nothing) ~ div");
    }
}
