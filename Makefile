VERSION := 0.1.0
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PYTHON := /usr/bin/python3

LIBRARIES := glib-2.0 jansson libcurl libssh libgit2 libprotobuf-c libzstd libarchive yaml-0.1 md4c zlib
# Recursive on purpose: `make setup` installs the libraries before anything asks for their flags.
LIBRARY_CFLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(LIBRARIES)))
LIBRARY_LIBS = $(shell pkg-config --libs $(LIBRARIES)) -lm -pthread
PROJECT_CFLAGS = $(eval PROJECT_CFLAGS := -std=gnu17 -I. -isystem build/generated -D_GNU_SOURCE -DJMHWHY_VERSION='"$(VERSION)"' \
    -DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74 \
    -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat-security $(LIBRARY_CFLAGS))$(PROJECT_CFLAGS)
SANITIZE := -O1 -g -Werror -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

SOURCES := $(shell find orchestrator cloud remote analysis -name '*.c' ! -path '*/attacher/*' | sort)
TEMPLATES := $(shell find templates -type f ! -name embed.sh ! -path '*/action/*' ! -path '*/package/*' | sort)
OBJECTS := $(SOURCES:.c=.o) build/templates.o build/generated/pprof.pb-c.o build/generated/attachers.o
CORE := $(filter-out orchestrator/main.o,$(OBJECTS))
UNITS := $(patsubst tests/unit/%.c,build/unit/%,$(wildcard tests/unit/test_*.c))
UNIT_SUPPORT := $(patsubst %.c,build/asan/%.o,$(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c)))

.PHONY: all units clean
.SECONDARY:
all: build/jmhwhy

build/jmhwhy: $(addprefix build/obj/,$(OBJECTS))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

build/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

build/templates.c: templates/embed.sh $(TEMPLATES)
	@mkdir -p $(@D)
	sh templates/embed.sh $(TEMPLATES) >$@.new && mv $@.new $@

build/generated/%.pb-c.c build/generated/%.pb-c.h: analysis/stacks/%.proto
	@mkdir -p $(@D)
	protoc-c --proto_path=$(<D) --c_out=$(@D) $<

$(foreach kind,obj asan fuzz/obj,build/$(kind)/analysis/stacks/pprof.o) build/lint/analysis/stacks/pprof.c.ok: \
    build/generated/pprof.pb-c.h

# The same code under ASan and UBSan, for the tests.
build/asan/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_CFLAGS) $(SANITIZE) -MMD -MP -c -o $@ $<

build/asan/core.a: $(addprefix build/asan/,$(CORE))
	rm -f $@ && $(AR) qcsT $@ $^

build/asan/support.a: $(UNIT_SUPPORT)
	rm -f $@ && $(AR) qcsT $@ $^

build/asan/jmhwhy: $(addprefix build/asan/,$(OBJECTS))
	$(CC) $(SANITIZE) -o $@ $^ $(LIBRARY_LIBS)

build/unit/%: build/asan/tests/unit/%.o build/asan/support.a build/asan/core.a
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) -o $@ $^ $(LIBRARY_LIBS)

units: $(UNITS)

clean:
	rm -rf build

# Tests, lint, demo, fuzzing, benchmarks and packaging each keep their rules beside their files.
include $(sort $(wildcard remote/*/*.mk tests/*.mk tests/*/*.mk templates/*/*.mk))
-include $(shell find build/obj build/asan build/lint build/fuzz/obj -name '*.d' 2>/dev/null)
