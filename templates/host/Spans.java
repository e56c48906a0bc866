import java.io.IOException;
import java.io.PrintStream;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import one.convert.Arguments;
import one.convert.JfrConverter;
import one.jfr.JfrReader;
import one.jfr.StackTrace;
import one.jfr.event.Event;
import one.jfr.event.EventAggregator;
import one.jfr.event.EventCollector;
import one.jfr.event.SpanEvent;

/**
 * Takes the arguments of async-profiler's converter and writes collapsed stacks as it does, but begins each with a frame
 * "[label span=TAG]" for every span that was open on its thread.
 */
public class Spans extends JfrConverter {
    private static final String[] KINDS = {"_[0]", "_[j]", "_[i]", "", "", "_[k]", "_[1]"};

    private static final class Edge {
        final long time;
        final int step;
        final String tag;

        Edge(long time, int step, String tag) {
            this.time = time;
            this.step = step;
            this.tag = tag;
        }
    }

    // For each thread, the frames that label its samples from each moment on.
    private final Map<Integer, TreeMap<Long, String>> timelines = new HashMap<>();
    private final Map<String, List<Event>> samples = new HashMap<>();
    private final PrintStream out;

    Spans(JfrReader jfr, Arguments args, PrintStream out) throws IOException {
        super(jfr, args);
        this.out = out;
        Map<Integer, List<Edge>> edges = new HashMap<>();
        jfr.stopAtNewChunk = true;
        while (jfr.hasMoreChunks()) {
            for (SpanEvent span; (span = jfr.readEvent(SpanEvent.class)) != null; ) {
                if (span.tag != null) {
                    List<Edge> own = edges.computeIfAbsent(span.tid, thread -> new ArrayList<>());
                    own.add(new Edge(jfr.eventTimeToNanos(span.time), 1, span.tag));
                    own.add(new Edge(jfr.eventTimeToNanos(span.time + span.duration), -1, span.tag));
                }
            }
        }
        jfr.rewind();
        edges.forEach((thread, own) -> timelines.put(thread, timelineOf(own)));
    }

    private static TreeMap<Long, String> timelineOf(List<Edge> edges) {
        edges.sort(Comparator.comparingLong(edge -> edge.time));
        TreeMap<Long, String> timeline = new TreeMap<>(Map.of(Long.MIN_VALUE, ""));
        Map<String, Integer> open = new TreeMap<>();
        for (Edge edge : edges) {
            open.merge(edge.tag, edge.step, (count, step) -> count + step == 0 ? null : count + step);
            StringBuilder frames = new StringBuilder();
            open.keySet().stream().limit(32).forEach(tag -> frames.append("[label span=")
                    .append(URLEncoder.encode(tag, StandardCharsets.UTF_8).replace("+", "%20")).append("];"));
            timeline.put(edge.time, frames.toString().intern());
        }
        return timeline;
    }

    @Override
    protected EventCollector createCollector(Arguments args) {
        return new EventAggregator(true, 0) {
            @Override
            public void collect(Event event) {
                TreeMap<Long, String> timeline = timelines.get(event.tid);
                String labels = timeline == null ? "" : timeline.floorEntry(jfr.eventTimeToNanos(event.time)).getValue();
                samples.computeIfAbsent(labels, unused -> new ArrayList<>()).add(event);
            }
        };
    }

    @Override
    protected void convertChunk() {
        samples.forEach((labels, events) -> {
            EventAggregator sums = new EventAggregator(true, 0);
            events.forEach(sums::collect);
            sums.forEach(new AggregatedEventVisitor() {
                @Override
                protected void visit(Event event, long value) {
                    print(labels, event, value);
                }
            });
        });
        samples.clear();
    }

    private void print(String labels, Event event, long value) {
        StackTrace stack = jfr.stackTraces.get(event.stackTraceId);
        if (stack == null) {
            return;
        }
        StringBuilder line = new StringBuilder(labels).append(getThreadName(event.tid));
        for (int i = stack.methods.length - 1; i >= 0; i--) {
            line.append(';').append(getMethodName(stack.methods[i], stack.types[i])).append(KINDS[stack.types[i]]);
        }
        if (event.classId() != 0) {
            line.append(';').append(getClassName(event.classId())).append("_[i]");
        }
        out.println(line.append(' ').append(value));
    }

    public static void main(String[] words) throws IOException {
        Arguments args = new Arguments(words);
        try (JfrReader jfr = new JfrReader(args.files.get(0));
                PrintStream out = new PrintStream(args.files.get(1), "UTF-8")) {
            new Spans(jfr, args, out).convert();
        }
    }
}
