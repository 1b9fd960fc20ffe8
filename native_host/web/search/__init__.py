"""Search engines: a query goes in, hits come out."""
