// artifact: com.google.code.gson:gson
// releases: 2.8.9 2.9.0
// form: sources
// source: google/gson#2060
// cause: A number that was parsed is checked against a pattern when it is written.
// guilty: JsonWriter.java VALID_JSON_NUMBER_PATTERN
// set: development
package demo;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final JsonElement tree = JsonParser.parseString("[" + lines(40, i -> "{\"id\": " + i + ", \"tags\": [" + "\"north\", ".repeat(12) + "true]},") + "0]");

    @Benchmark
    public Object write() {
        return tree.toString();
    }
}
