import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;

/** Uses 0.3 seconds of CPU time in {@code spin}, and prints how many nanoseconds exactly. */
public class Spin {
    static volatile long sink;

    static long spin(ThreadMXBean threads) {
        long start = threads.getCurrentThreadCpuTime();
        long spent = 0;
        while (spent < 300_000_000L) {
            for (int i = 0; i < 200_000; i++) {
                sink += i;
            }
            spent = threads.getCurrentThreadCpuTime() - start;
        }
        return spent;
    }

    public static void main(String[] args) {
        System.out.println(spin(ManagementFactory.getThreadMXBean()));
    }
}
