// artifact: com.fasterxml.jackson.dataformat:jackson-dataformat-xml
// releases: 2.4.5 2.5.0
// form: bump
// source: FasterXML/jackson-dataformat-xml#133
// cause: The serializer looks up a CDATA setting twice for each property.
// guilty: XmlBeanSerializerBase.java isCData
// set: development
package demo;

import com.fasterxml.jackson.dataformat.xml.XmlMapper;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.*;

@Warmup(iterations = 4, time = 500, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 2, time = 400, timeUnit = TimeUnit.MILLISECONDS)
public class Bench extends Timed {
    public static class Item {
        public int id = 7, width = 640, height = 480;
        public String title = "A title", format = "png";
        public boolean shown = true;
    }

    public static class Page {
        public Item first = new Item(), second = new Item(), third = new Item();
        public String name = "page";
    }

    final XmlMapper mapper = new XmlMapper();
    final Page page = new Page();

    @Benchmark
    public Object write() throws Exception {
        return mapper.writeValueAsBytes(page);
    }
}
