// artifact: org.yaml:snakeyaml
// releases: 2.1 2.2
// form: sources
// set: held-out
package demo;

import java.io.StringReader;
import org.openjdk.jmh.annotations.Benchmark;
import org.yaml.snakeyaml.Yaml;

public class Bench extends Timed {
    final String text = lines(100, i -> "- {id: " + i + ", note: left the north harbour on Tuesday and should arrive by noon}");

    @Benchmark
    public Object scan() {
        Object last = null;
        for (Object event : new Yaml().parse(new StringReader(text))) last = event;
        return last;
    }
}
