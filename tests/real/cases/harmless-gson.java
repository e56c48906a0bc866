// artifact: com.google.code.gson:gson
// releases: 2.10 2.10.1
// form: sources
// set: development
package demo;

import com.google.gson.JsonElement;
import com.google.gson.JsonParser;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final JsonElement tree = JsonParser.parseString("[" + lines(200, i -> "{\"id\": " + i * 7919 + ", \"name\": \"north\"},") + "0]");

    @Benchmark
    public Object write() {
        return tree.toString();
    }
}
