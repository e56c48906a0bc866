package shop;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

class Orders {
    private final List<Object> history = Collections.synchronizedList(new ArrayList<>());

    String place(long number, String reservation) {
        long total = price(number);
        return "order " + number + ": " + reservation + " for " + total;
    }

    private long price(long number) {
        long total = number;
        for (int line = 0; line < 20_000; line++) {
            total = total * 31 + (total >>> 7);
        }
        return total;
    }

    String describe() {
        return "orders: " + history.size();
    }
}
