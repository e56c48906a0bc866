// artifact: org.apache.commons:commons-collections4
// releases: 4.1 4.0
// form: bump
// source: Release 4.1, reversed
// cause: retainAll first copies the other collection into a set.
// guilty: SetUniqueList.java setRetainAll
// set: held-out
package demo;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.commons.collections4.list.SetUniqueList;
import org.openjdk.jmh.annotations.Benchmark;

public class Bench extends Timed {
    final List<Integer> numbers = IntStream.range(0, 500).boxed().toList();
    final Set<Integer> wanted = new HashSet<>(numbers);
    final SetUniqueList<Integer> list = SetUniqueList.setUniqueList(new ArrayList<>(numbers));

    @Benchmark
    public boolean retain() {
        return list.retainAll(wanted);
    }
}
