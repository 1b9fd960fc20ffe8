"""Reading with a vision model that the caller supplies: which pictures it sees, and what its replies mean."""
