jmhwhy(1) "jmhwhy @VERSION@"

# NAME

jmhwhy - find out whether a JMH regression is real, and which edit caused it

# SYNOPSIS

*jmhwhy* _command_ [_option_...]++
*jmhwhy* *--help* | *--version*

# DESCRIPTION

jmhwhy builds a change (head) and the commit that it started from (base), and
measures their JMH benchmarks on one host. It profiles what is really slower,
finds the edit responsible, proves that by experiment, and writes a report,
which it posts if there is a pull request. A server that it rented is destroyed
however the run ends.

Results go to standard output and progress to standard error. Every command takes:

*--json*
	Print the result as JSON.

*-h*, *--help*
	Print the command's options, with examples.

# COMMANDS

## run

Measures, diagnoses, proves and reports. With no options, it measures what the
newest finished comparison on the current branch's pull request flags, and
compares HEAD with its merge base.

*--pr* _N_
	The pull request to read and to post to.

*--comment* _file_
	Read the comparison from a file, or with *-* from standard input.

*--results* _base_ _head_
	Take the comparison from two JMH result files.

*--tier* _name_, *--bench* _regex_
	Measure a configured tier, or the benchmarks that match. No comment is needed.

*--affected*
	Measure the benchmarks that execute changed code, the likeliest first, and
	list the others as skipped. No comment is needed.

*--flagged*
	With *--tier* or *--bench*, measure only what the comparison also flags.

*--scenario* _name_
	Measure services under load, as the configuration describes them, in place
	of benchmarks. Separate several names with commas.

*--base* _ref_, *--head* _ref_
	The commits to compare. If the base is a commit id, that commit is used. If
	it is a branch or a tag, its merge base with the head is used.

*--dirty*
	Also measure uncommitted edits and untracked files, except files that seem to
	hold secrets. Nothing is posted.

*--on* _target_
	Measure on *local* (the default), *ssh://*_user_*@*_host_*:*_port_ or
	*hetzner*. Code from a fork of the repository runs on your own machines only
	if you name them with this option.

*--config* _file_
	Read this instead of _.jmhwhy.yml_.

*--out* _folder_, *--id* _id_
	Choose the run's folder, or its id.

*--no-post*, *--no-prove*
	Do not post the report, or do not run experiments.

*--keep*
	Keep a rented server until its expiry.

*--resume* _run_
	Continue a stopped run. No finished fork is repeated, but on another host
	unfinished comparisons start again. With *--config*, that file's filters
	replace the run's _filters.txt_. The run folder keeps no secrets, so they are
	read from the configuration again.

*--shard* _I_*/*_N_
	Measure one of _N_ parts that take about equally long. *report* merges them.

*--triage-time* _duration_
	Spend up to this long on the verdicts of all benchmarks, in place of *triage.time*.

*--max-time* _duration_, *--max-cost* _amount_
	Stop before this time or cost is passed, and report what is known.

*--fresh*
	Reuse no build or loaded data from an earlier run.

*--always-measure*
	Measure even if the two builds are identical.

*--exit-code*
	Exit with 1 if a benchmark has the verdict *regression*.

## plan

Takes the options of *run*, and prints the benchmarks, tiers and commits, and
the expected time and cost. Rents and builds nothing.

## show _file_

Prints what jmhwhy reads in a comment, JMH result, profile, jar or folder of
*profile*. A time range and labels may follow an *@*, as in _store@14:00..15:00_,
_store@1h_ or _store@2h..1h,pod=shop-1_.

*--children* _method_, *--callers* _method_
	List what a method calls, or what calls it.

*--all-stacks*
	Also count idle, GC, JVM and background stacks.

*--top* _N_
	List that many methods (30 for a profile); 0 lists all.

*--event* _event_
	What to read: cpu, wall, alloc, live, lock, or a pprof sample type.

*--label* _key_*=*_value_
	Keep the samples that have this label, such as one span's.

*--lines*
	List a pprof profile or a JFR recording by source line.

*--out* _folder_
	Write a profile's page there.

*--config* _file_
	As for *run*.

## diff _base_ _head_

Compares two files or folders offline. JMH results give a verdict, profiles the
change in each method's cost, and jars the changed methods. Folders with all
three give a diagnosis. A time range and labels may follow an *@*, as for *show*.

*--out* _folder_
	Write _report.html_, _report.md_, _report.json_ and _metrics.prom_ there.

*--top* _N_
	List that many methods of each kind (30); 0 lists all.

*--event* _event_
	List the costs of cpu, wall, alloc, lock, live, or a pprof sample type.

*--label* _key_*=*_value_
	As for *show*.

*--root-at-project*
	Start stacks at their first project frame.

*--filters* _file_
	Sort stacks into buckets by these patterns.

*--config* _file_, *--exit-code*
	As for *run*. Without *--config*, a _.jmhwhy.yml_ in the working folder is
	preferred to the repository's.

## profile

Profiles what is already running, and writes a page and a folder that *show*,
*diff* and *mcp* read. A JVM also gets thread dumps, and a deadlock is reported.

*--pid* _N_, *--on* _target_
	Profile this JVM process, on this machine or at *ssh://*_user_*@*_host_*:*_port_.

*--pod* _name_
	Profile the JVMs of a Pod, through *kubectl*.

*--selector* _labels_
	Profile the Pods that have these labels, and whose annotation
	_jmhwhy/profile-mode_ is *continuous* or *temporary*. A Pod with
	_jmhwhy/profile-disabled_ is never profiled.

*--namespace* _name_, *--context* _name_, *--container* _name_
	Where to look for Pods. As in kubectl, -n is the namespace and -l the selector.

*--url* _url_
	Profile a Go service through its _/debug/pprof_ endpoint.

*--duration* _duration_, *--delay* _duration_
	The length of a window (30s; 1m if continuous), and a wait before the first.

*--events* _list_
	For a JVM, any of cpu, wall, alloc, lock and live (all but live by default).
	For Go, any of cpu, alloc, live, goroutine, mutex and block (all by default).

*--out* _folder_
	Write there, not into a new folder under _~/.local/state/jmhwhy/profiles_.

*--continuous*
	Record window after window until stopped, following restarts.

*--keep* _duration_, *--max-size* _size_
	Delete the oldest windows past this age (7d) or this size of the store (2GB).

## report _run_...

Analyses and renders stored runs again, and merges shards. A _run_ is an id or a folder.

*--post*
	Post the report to the run's pull request.

*--out* _folder_
	Write the report's files there, not into the first run's folder.

*--exit-code*
	As for *run*.

## reap

Destroys the servers, firewalls and keys of jmhwhy that are past their expiry.

*--run* _id_
	Destroy those of this run, expired or not.

*--dry-run*
	Only list them.

*--runs-older-than* _duration_
	Also remove the stored runs that have been idle for this long.

## init

Writes _.jmhwhy.yml_ and four GitHub workflows. Files that exist are kept.

*--force*
	Replace them.

*--no-workflows*
	Write only the configuration.

*--action* _owner_/_repository_@_ref_
	The repository from which the workflows take jmhwhy. By default it is
	_owner_/jmhwhy@main, with the owner of your own repository.

*--example* _name_
	Start from a complete example: *ldbc*.

## doctor

Checks the repository, configuration, build, tokens, data and target. Rents,
builds and posts nothing.

*--on* _target_, *--config* _file_, *--base* _ref_, *--head* _ref_
	As for *run*.

## mcp [_folder_...]

Serves stored runs, read-only, over the Model Context Protocol on standard input
and output. Name run folders, folders that *profile* wrote, folders that hold
several of these, or profile files.

# CONFIGURATION

_.jmhwhy.yml_ stands at the repository's root, and every key in it is optional.
The manual's page _configuration.md_ describes the keys and their defaults.

# ENVIRONMENT

*GITHUB_TOKEN*, *GH_TOKEN*
	The GitHub token. Without one, *gh auth token* is asked.

*GITHUB_REPOSITORY*, *GITHUB_API_URL*
	The repository as _owner_/_name_, which by default comes from the git remotes,
	and the API address of a GitHub Enterprise Server.

*GITHUB_ACTIONS*, *GITHUB_RUN_ID*, *GITHUB_EVENT_NAME*, *GITHUB_EVENT_PATH*, *GITHUB_OUTPUT*, *GITHUB_STEP_SUMMARY*
	Set by GitHub Actions. The event names the pull request, commit and tier.

*HCLOUD_TOKEN*, *HCLOUD_CONFIG*, *HCLOUD_CONTEXT*, *HCLOUD_ENDPOINT*
	A read-write Hetzner Cloud token. Without one, jmhwhy takes it from this
	configuration file and context of *hcloud*(1). The endpoint is the API's address.

*HETZNER_S3_ENDPOINT*, *HETZNER_S3_ACCESS_KEY*, *HETZNER_S3_SECRET_KEY*, *HETZNER_S3_REGION*
	The account that signs s3:// URLs.

*AWS_ACCESS_KEY_ID*, *AWS_SECRET_ACCESS_KEY*, *AWS_SESSION_TOKEN*, *AWS_REGION*, *AWS_DEFAULT_REGION*, *AWS_ENDPOINT_URL_S3*, *AWS_ENDPOINT_URL*
	Used if the variables above are not set.

*JMHWHY_HTTP_TIMEOUT*, *JMHWHY_SSH_PATIENCE*, *JMHWHY_POLL_INTERVAL*
	The seconds that one web request may take (30), that an SSH connection may be
	silent (30), and between two polls (2).

*JMHWHY_SIDE*
	jmhwhy sets this for the build command, to *base* or *head*. It is *head* for
	an experiment's build, and *commit-*_id_ in a bisection.

*NO_COLOR*
	Print no colour.

*XDG_STATE_HOME*, *XDG_CACHE_HOME*
	Runs are kept under the first, and builds and downloads under the second.

# FILES

_~/.local/state/jmhwhy/runs/ID/_
	A run's _report.md_, _report.json_, _report.html_, logs, and every result and profile.

_~/.cache/jmhwhy/_
	Builds and downloads on the host. It can be deleted between runs.

_/usr/share/doc/jmhwhy/_
	The manual. An installation from source puts it under its own prefix.

# EXIT STATUS

It is 0 when the command did its work, whatever the verdict. The manual's page
_troubleshooting.md_ gives the other codes, with every error and its remedy.

# EXAMPLES

Explain what the benchmark bot flagged on this branch's pull request:

	jmhwhy run

Check uncommitted edits against one benchmark:

	jmhwhy run --dirty --bench SerialBench

Measure the flagged part of a tier on a rented server:

	jmhwhy run --tier IC-slow --flagged --on hetzner

# SEE ALSO

*git*(1), *gh*(1), *hcloud*(1)
