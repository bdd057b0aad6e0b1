"""Figures over corpora: comparisons, the flags' rates and the benchmark."""
