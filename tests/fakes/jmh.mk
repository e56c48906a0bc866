STAND_IN_LIBRARIES := glib-2.0 jansson libarchive

build/fakes/java: $(patsubst %.c,build/obj/%.o,$(wildcard tests/fakes/jmh/*.c))
	@mkdir -p $(@D)
	$(CC) -o $@ $^ $(shell pkg-config --libs $(STAND_IN_LIBRARIES)) -lm
