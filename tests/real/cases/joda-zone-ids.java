// artifact: joda-time:joda-time
// releases: 2.9 2.8.2
// form: bump
// source: Release 2.9, reversed
// cause: A zone's name is compared with every known one.
// guilty: DateTimeFormatterBuilder.java ALL_IDS
// set: held-out
package demo;

import org.joda.time.format.DateTimeFormat;
import org.joda.time.format.DateTimeFormatter;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final DateTimeFormatter format = DateTimeFormat.forPattern("yyyy-MM-dd HH:mm ZZZ");

    @Benchmark
    public long parse() {
        return format.parseMillis("2020-05-17 08:30 Europe/Oslo");
    }
}
