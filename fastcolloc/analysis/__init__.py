"""What people do with counts."""
