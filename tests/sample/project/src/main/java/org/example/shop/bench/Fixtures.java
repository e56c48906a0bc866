package org.example.shop.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.example.shop.Order;
import org.example.shop.catalog.Product;

/** The same made-up data in every fork. */
final class Fixtures {
    private static final String[] KINDS = {"Kettle", "Ladder", "Pillow", "Mirror"};

    private Fixtures() {}

    static Order order(int lines) {
        Random random = new Random(lines);
        return new Order(
                random.ints(lines, 1, 1_000_000).toArray(),
                random.ints(lines, 1, 9).toArray(),
                random.longs(lines, 100, 90_000).toArray());
    }

    static List<Product> products(int count) {
        List<Product> products = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            String name = "Household " + KINDS[i % KINDS.length] + ", in stainless steel, with a guarantee of two years, model " + (1000 + i);
            products.add(new Product(1 + i * 7919 % 100_003, name, 100 + i));
        }
        return products;
    }
}
