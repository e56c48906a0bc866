package org.example.shop.pricing;

import org.example.shop.Limits;

public final class HashSigner implements Signer {
    private final long secret;

    public HashSigner(long secret) {
        this.secret = secret;
    }

    @Override
    public long sign(long amount) {
        long state = amount;
        for (int round = 0; round < Limits.SIGNATURE_ROUNDS; round++) {
            state = mix(state + secret);
        }
        return state;
    }

    private static long mix(long state) {
        state = (state ^ state >>> 30) * 0xbf58476d1ce4e5b9L;
        return state ^ state >>> 27;
    }
}
