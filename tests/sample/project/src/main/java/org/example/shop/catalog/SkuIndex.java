package org.example.shop.catalog;

/** Maps positive SKUs to positions, by open addressing. */
final class SkuIndex {
    private final int[] keys;
    private final int[] positions;

    SkuIndex(int[] skus) {
        keys = new int[IndexSizing.slotsFor(skus.length)];
        positions = new int[keys.length];
        for (int position = 0; position < skus.length; position++) {
            int slot = slotOf(skus[position]);
            keys[slot] = skus[position];
            positions[slot] = position;
        }
    }

    int get(int sku) {
        int slot = slotOf(sku);
        return keys[slot] == sku ? positions[slot] : -1;
    }

    private int slotOf(int sku) {
        int mask = keys.length - 1;
        int hash = sku * 0x9e3779b9;
        int slot = (hash ^ hash >>> 15) * 0x85ebca6b >>> 16 & mask;
        while (keys[slot] != 0 && keys[slot] != sku) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
