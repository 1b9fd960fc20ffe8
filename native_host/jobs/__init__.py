"""What Sidelight does. Each job is an async generator of events."""
