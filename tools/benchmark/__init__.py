"""The page's benchmark, on a server that it starts on localhost: `python -m tools.benchmark`."""
