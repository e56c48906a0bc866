package org.example.shop.catalog;

public interface Filter {
    boolean matches(Product product);
}
