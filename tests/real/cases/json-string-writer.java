// artifact: org.json:json
// releases: 20241224 20240303
// form: sources
// source: Release 20241224, reversed
// cause: Text is written to a StringWriter, which locks.
// guilty: JSONObject.java StringWriter
// set: development
package demo;

import org.json.JSONObject;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final JSONObject order = new JSONObject().put("from", "the north harbour").put("note", lines(10, i -> "leave it at the door"));

    @Benchmark
    public Object write() {
        return order.toString();
    }
}
