"""What Sidelight keeps on disk about what it has read."""
