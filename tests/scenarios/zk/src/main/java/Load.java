import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogWriter;
import org.HdrHistogram.Recorder;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooKeeper;

/** Four threads that write and read a node each, with an HdrHistogram interval for every second. */
public class Load {
    private static final Recorder LATENCY = new Recorder(3);
    private static final AtomicLong ERRORS = new AtomicLong();

    private static void work(ZooKeeper client, String path) {
        for (long count = 0; ; count++) {
            long began = System.nanoTime();
            try {
                if (count % 4 == 0) {
                    client.setData(path, new byte[256], -1);
                } else {
                    client.getData(path, false, null);
                }
            } catch (KeeperException | InterruptedException failure) {
                ERRORS.incrementAndGet();
            }
            LATENCY.recordValue(System.nanoTime() - began);
        }
    }

    public static void main(String[] args) throws Exception {
        ZooKeeper client = new ZooKeeper("127.0.0.1:" + System.getenv("JMHWHY_PORT"), 30_000, event -> {});
        for (int i = 0; i < 4; i++) {
            String path = client.create("/node", new byte[0], ZooDefs.Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT_SEQUENTIAL);
            new Thread(() -> work(client, path)).start();
        }
        HistogramLogWriter log = new HistogramLogWriter(System.getenv("JMHWHY_LATENCY"));
        long operations = 0;
        LATENCY.reset();
        for (int left = Integer.parseInt(System.getenv("JMHWHY_SECONDS")); left > 0; left--) {
            Thread.sleep(1000);
            Histogram interval = LATENCY.getIntervalHistogram();
            operations += interval.getTotalCount();
            log.outputIntervalHistogram(interval);
        }
        log.close();
        System.out.println("{\"operations\": " + operations + ", \"errors\": " + ERRORS + "}");
        System.exit(0);
    }
}
