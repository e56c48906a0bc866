// artifact: org.apache.commons:commons-csv
// releases: 1.10.0 1.11.0
// form: sources
// needs: commons-io:commons-io:2.17.0 commons-codec:commons-codec:1.17.1
// set: held-out
package demo;

import java.io.StringReader;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVRecord;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final String rows = lines(200, i -> i + ",north harbour,\"Town " + i + "\",52.1,4.3," + i * 37);

    @Benchmark
    public int parse() throws Exception {
        int fields = 0;
        for (CSVRecord row : CSVFormat.DEFAULT.parse(new StringReader(rows))) fields += row.size();
        return fields;
    }
}
