# Each row runs beside its baseline and prints ratios. Run nothing else meanwhile. docs/performance.md has the method.
BENCH_ROWS := profiles pprof sync jars growth overhead
.PHONY: bench bench-triage bench-verdicts $(addprefix bench-,$(BENCH_ROWS))

bench:
	@for row in $(BENCH_ROWS) triage; do $(MAKE) --no-print-directory -s bench-$$row && echo || exit; done

$(addprefix bench-,$(BENCH_ROWS)): bench-%:
	@tests/setup.sh build java test rsync
	@$(MAKE) --no-print-directory -s -j$(JOBS) build/jmhwhy
	@cd tests && $(PYTHON) -m bench.$*

build/replay: $(addprefix build/obj/,tests/bench/replay.o $(addprefix analysis/stats/,schedule.o triage.o student.o))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARY_LIBS)

bench-triage: build/replay
	@$(if $(FORKS),build/replay "$(FORKS)",echo "Triage: skipped; give FORKS=FILE, a table of recorded forks")

# It takes hours, so `make bench` leaves it out. For example: make bench-verdicts RUNS=1 TRIALS=planted TRIAGE_TIME=5m
bench-verdicts: sample-setup
	@cd tests && $(PYTHON) -m bench.verdicts $(if $(RUNS),--runs $(RUNS)) $(if $(TRIALS),--trials $(TRIALS)) \
	    $(if $(TRIAGE_TIME),--triage-time $(TRIAGE_TIME)) $(if $(MAX_TIME),--max-time $(MAX_TIME))
