"""Questions, summaries and plain chat."""
