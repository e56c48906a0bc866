package org.example.shop.catalog;

public final class NameFilter implements Filter {
    private final String wanted;
    private final long key;

    public NameFilter(String wanted) {
        this.wanted = wanted;
        this.key = Collation.key(wanted);
    }

    @Override
    public boolean matches(Product product) {
        return Collation.key(product.name()) == key;
    }

    @Override
    public String toString() {
        return "name = " + wanted;
    }
}
