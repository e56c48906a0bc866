"""A stand-in for JMH and async-profiler that answers in milliseconds, and tiny repositories for it to measure.

    def test_guard(jmhwhy, fake_java, tiny_repo):
        repo = tiny_repo()                          # main, and "change" checked out; jmhwhy now runs there
        fake_java.on("throw", match="steady")
        report = jmhwhy.json("run", "--bench", "parse", "--base", "main")

The score is the sum of the costs that the classes of the given jar declare, so a patched jar measures as it should.
"""
