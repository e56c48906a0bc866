package shop;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.concurrent.atomic.AtomicLong;

class Routes {
    private final AtomicLong requests = new AtomicLong();
    private final Orders orders = new Orders();
    private final Stock stock = new Stock();
    private final URI stockService;

    Routes(String[] args) {
        stockService = args.length > 1 ? URI.create("http://127.0.0.1:" + args[1] + "/stock") : null;
    }

    /** The body, or null for a failure. */
    String answer(String path) throws IOException, InterruptedException {
        switch (path) {
            case "/health":
                return "ok";
            case "/metrics":
                return metrics();
            case "/stock":
                return stock.reserve(requests.incrementAndGet());
            default:
                long number = requests.incrementAndGet();
                return orders.place(number, stockService == null ? stock.reserve(number) : askStockService());
        }
    }

    private String askStockService() throws IOException {
        try (InputStream reply = stockService.toURL().openStream()) {
            return new String(reply.readAllBytes());
        }
    }

    private String metrics() {
        Runtime runtime = Runtime.getRuntime();
        return "# TYPE shop_requests_total counter\nshop_requests_total " + requests.get()
                + "\n# TYPE shop_memory_bytes gauge\nshop_memory_bytes{area=\"heap\",} "
                + (runtime.totalMemory() - runtime.freeMemory()) + "\n";
    }
}
