// artifact: org.json:json
// releases: 20180813 20190722
// form: sources
// source: Release 20190722
// cause: A number is checked against a pattern when it is written.
// guilty: JSONObject.java NUMBER_PATTERN
// set: held-out
package demo;

import org.json.JSONArray;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final JSONArray orders = new JSONArray("[" + lines(40, i -> i * 7919 + ", 'left the north harbour on Tuesday, to arrive by noon',") + "0]");

    @Benchmark
    public Object write() {
        return orders.toString();
    }
}
