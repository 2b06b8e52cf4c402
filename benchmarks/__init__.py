"""pellucid beside its fastest peers. Run `python -m benchmarks --help` in a checkout."""
