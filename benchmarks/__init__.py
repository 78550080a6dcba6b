"""Times polymlir beside clang, gcc, Polly and Pluto. See docs/benchmarks.md."""
