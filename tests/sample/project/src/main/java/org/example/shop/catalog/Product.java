package org.example.shop.catalog;

public record Product(int sku, String name, long cents) {
    public String label() {
        return name + " #" + sku;
    }
}
