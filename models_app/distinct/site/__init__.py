"""A study's inconsistent answers: probes, the counter, the pipeline and personas."""
