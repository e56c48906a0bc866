package org.example.shop.bench;

import java.util.List;
import org.example.shop.catalog.Catalog;
import org.example.shop.catalog.Filter;
import org.example.shop.catalog.NameFilter;
import org.example.shop.catalog.Product;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

@State(Scope.Thread)
public class CatalogBench extends ShopBench {
    private final Filter filter = new NameFilter(Fixtures.products(5).get(4).name());
    private Catalog catalog;
    private int[] skus;

    @Setup
    public void prepare() {
        List<Product> products = Fixtures.products(240);
        catalog = new Catalog(products);
        skus = products.stream().mapToInt(Product::sku).toArray();
    }

    @Benchmark
    public int search() {
        return catalog.count(filter);
    }

    @Benchmark
    public long lookup() {
        long cents = 0;
        for (int sku : skus) {
            cents += catalog.find(sku).cents();
        }
        return cents;
    }
}
