package org.example.shop.catalog;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

public final class Catalog {
    private final Product[] products;
    private final int[] skus;
    private final SkuIndex index;

    public Catalog(List<Product> stock) {
        products = stock.toArray(new Product[0]);
        Arrays.sort(products, Comparator.comparingInt(Product::sku));
        skus = Arrays.stream(products).mapToInt(Product::sku).toArray();
        index = new SkuIndex(skus);
    }

    public Product find(int sku) {
        int position = index.get(sku);
        return position < 0 ? null : products[position];
    }

    public int count(Filter filter) {
        int found = 0;
        for (Product product : products) {
            if (filter.matches(product)) {
                found++;
            }
        }
        return found;
    }

    public String describe() {
        return skus.length + " products";
    }
}
