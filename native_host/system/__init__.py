"""Child processes and this machine's hardware."""
