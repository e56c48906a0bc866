# `make fuzz` runs every target for FUZZ_SECONDS under ASan and UBSan; `make fuzz-comment` runs one.
# The corpus in build/fuzz/corpus grows from run to run, and an input that fails is saved in build/fuzz.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := $(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c))
FUZZ_CFLAGS := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer

.PHONY: fuzz fuzz-setup fuzzers
fuzz: fuzz-setup
	@$(MAKE) --no-print-directory -s -j$(JOBS) fuzzers
	@$(MAKE) --no-print-directory -s -j$(JOBS) $(addprefix fuzz-,$(FUZZ_TARGETS))

fuzz-setup:
	@tests/setup.sh build java clang libclang-rt-dev

fuzzers: $(addprefix build/fuzz/bin/,$(FUZZ_TARGETS)) build/fuzz/seeds/base.jar

build/fuzz/obj/%.o: %.c
	@mkdir -p $(@D)
	clang $(PROJECT_CFLAGS) $(FUZZ_CFLAGS) -fsanitize=fuzzer-no-link -MMD -MP -c -o $@ $<

FUZZED := $(filter analysis/% build/% orchestrator/config/% orchestrator/input.o orchestrator/files.o remote/secrets.o,$(CORE))
build/fuzz/core.a: $(addprefix build/fuzz/obj/,$(FUZZED))
	rm -f $@ && $(AR) qcsT $@ $^

build/fuzz/bin/%: build/fuzz/obj/tests/fuzz/%.o build/fuzz/core.a
	@mkdir -p $(@D)
	clang $(FUZZ_CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS)

build/fuzz/seeds/base.jar: tests/fuzz/seeds.sh tests/fuzz/Seed.java $(wildcard tests/inputs/*/*)
	tests/fuzz/seeds.sh $(@D)

# GLib's own complaints count as crashes.
fuzz-%: build/fuzz/bin/% build/fuzz/seeds/base.jar
	@mkdir -p build/fuzz/corpus/$*
	@G_SLICE=always-malloc G_DEBUG=fatal-warnings FUZZ_BASE_JAR=build/fuzz/seeds/base.jar $< \
	    -max_total_time=$(FUZZ_SECONDS) -timeout=60 -max_len=8192 -dict=tests/fuzz/words.dict \
	    -artifact_prefix=build/fuzz/$*- build/fuzz/corpus/$* build/fuzz/seeds/$* 2>build/fuzz/$*.log \
	    || { tail -n 60 build/fuzz/$*.log; exit 1; }
	@echo "$*: $$(tail -n 1 build/fuzz/$*.log)"
