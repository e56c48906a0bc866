import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.DoubleHistogram;
import org.HdrHistogram.EncodableHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;

/** Prints an HdrHistogram log as `interval=START END COUNT` for each interval, and `percentile=PERCENT VALUE`. */
public class Latency {
    private static final double[] PERCENTILES = {0, 10, 25, 50, 75, 90, 95, 97.5, 99, 99.5, 99.9, 99.95, 99.99, 99.999};

    public static void main(String[] args) throws Exception {
        List<EncodableHistogram> untagged = new ArrayList<>();
        List<EncodableHistogram> tagged = new ArrayList<>();
        HistogramLogReader reader = new HistogramLogReader(new File(args[0]));
        for (EncodableHistogram interval; (interval = reader.nextIntervalHistogram()) != null; ) {
            (interval.getTag() == null ? untagged : tagged).add(interval);
        }
        Histogram whole = null;
        DoubleHistogram fractional = null;
        for (EncodableHistogram interval : untagged.isEmpty() ? tagged : untagged) {
            long count;
            if (interval instanceof DoubleHistogram) {
                DoubleHistogram part = (DoubleHistogram) interval;
                fractional = fractional != null ? fractional : new DoubleHistogram(part.getNumberOfSignificantValueDigits());
                fractional.add(part);
                count = part.getTotalCount();
            } else {
                Histogram part = (Histogram) interval;
                whole = whole != null ? whole : new Histogram(part.getNumberOfSignificantValueDigits());
                whole.add(part);
                count = part.getTotalCount();
            }
            System.out.println("interval=" + interval.getStartTimeStamp() + " " + interval.getEndTimeStamp() + " " + count);
        }
        long count = whole != null ? whole.getTotalCount() : fractional != null ? fractional.getTotalCount() : 0;
        for (double percent : PERCENTILES) {
            if (count > 0) {
                double value = whole != null ? whole.getValueAtPercentile(percent) : fractional.getValueAtPercentile(percent);
                System.out.println("percentile=" + percent + " " + value);
            }
        }
    }
}
