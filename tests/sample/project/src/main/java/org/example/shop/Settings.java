package org.example.shop;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Properties;

/** The values of shop.properties. */
public final class Settings {
    private static final Properties VALUES = load();

    private Settings() {}

    public static int number(String key) {
        return Integer.parseInt(VALUES.getProperty(key));
    }

    public static String currency() {
        return VALUES.getProperty("currency");
    }

    private static Properties load() {
        try (InputStream in = Settings.class.getResourceAsStream("/shop.properties")) {
            Properties values = new Properties();
            values.load(in);
            return values;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
