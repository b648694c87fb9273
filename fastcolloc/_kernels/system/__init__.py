"""What the operating system offers and Python does not."""
