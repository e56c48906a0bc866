// artifact: commons-validator:commons-validator
// releases: 1.4.1 1.4.0
// form: bump
// source: Release 1.4.1, reversed
// cause: Top-level domains are searched one by one.
// guilty: DomainValidator.java binarySearch
// set: development
package demo;

import org.apache.commons.validator.routines.DomainValidator;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    String domain = "shop.example.co.za";

    @Benchmark
    public boolean check() {
        return DomainValidator.getInstance().isValid(domain);
    }
}
