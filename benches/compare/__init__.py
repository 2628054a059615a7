"""Times vazhe beside its peers. See docs/performance.md."""
