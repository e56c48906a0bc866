# The attacher runs where the JVM does, so it is linked statically, and built into jmhwhy for this kind of processor and
# for the other one if its cross compiler is installed.
ATTACHER_SOURCES := $(wildcard remote/attach/attacher/*.c)
MACHINE := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine)))
MACHINES := $(sort $(MACHINE) $(foreach m,x86_64 aarch64,$(if $(shell command -v $(m)-linux-gnu-gcc),$(m))))

build/attacher/%: $(ATTACHER_SOURCES) remote/attach/attacher/attacher.h
	@mkdir -p $(@D)
	$(if $(filter $*,$(MACHINE)),$(CC),$*-linux-gnu-gcc) -std=gnu17 -I. -D_GNU_SOURCE -Wall -Wextra -Wshadow -Os \
	    -fstack-protector-strong -static -s -Wl,--gc-sections -o $@ $(ATTACHER_SOURCES)

build/generated/attachers.c: remote/attach/embed.sh $(addprefix build/attacher/,$(MACHINES))
	@mkdir -p $(@D)
	sh $^ >$@.new && mv $@.new $@
