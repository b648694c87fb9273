"""Making one corpus from another."""
