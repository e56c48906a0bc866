# Programs that Debian does not package. Each is taken from PATH, or else installed from conda-forge.
LINT_MORE += lint-workflows
.PHONY: lint-workflows s3-server compilers

lint-workflows:
	"$$(tests/tools/find.sh actionlint actionlint=1.7.12)" templates/workflows/*.yml

# With it, `make test` also runs the tests that need an S3 server; they start it themselves.
s3-server:
	@tests/tools/find.sh weed seaweedfs=4.18 >/dev/null

# With them, `make test` also compares classes built by kotlinc and by Java 25.
compilers:
	@tests/tools/find.sh kotlinc kotlin=2.3.20 openjdk=25 >/dev/null
