# The attacher runs where the JVM does, so it is linked statically, and built into jmhwhy for this kind of processor and
# for the other one if its cross compiler is installed.
ATTACHER_SOURCES := $(wildcard remote/attach/attacher/*.c)
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
MACHINES := $(sort $(MACHINE) $(foreach m,x86_64 aarch64,$(if $(shell command -v $(m)-linux-gnu-gcc),$(m))))
ATTACHERS := $(addprefix build/attacher/,$(MACHINES))

# One that is missing would otherwise be passed over as an intermediate file, after its compiler was installed.
.PHONY: $(filter-out $(wildcard $(ATTACHERS)),$(ATTACHERS))

$(ATTACHERS): build/attacher/%: $(ATTACHER_SOURCES) remote/attach/attacher/attacher.h
	@mkdir -p $(@D)
	$(if $(filter $*,$(MACHINE)),$(CC),$*-linux-gnu-gcc) -std=gnu17 -I. -D_GNU_SOURCE -Wall -Wextra -Wshadow -Os \
	    -fstack-protector-strong -static -s -Wl,--gc-sections -o $@ $(ATTACHER_SOURCES)

build/generated/attachers.c: remote/attach/embed.sh $(ATTACHERS)
	@mkdir -p $(@D)
	sh $^ >$@.new && mv $@.new $@
