# Programs that Debian does not package. Each is taken from PATH, or else installed from conda-forge.
LINT_MORE += lint-workflows
.PHONY: lint-workflows s3-server

lint-workflows:
	"$$(tests/tools/find.sh actionlint actionlint=1.7.12)" templates/workflows/*.yml

# With it, `make test` also runs the tests that need an S3 server; they start it themselves.
s3-server:
	@tests/tools/find.sh weed seaweedfs=4.18 >/dev/null
