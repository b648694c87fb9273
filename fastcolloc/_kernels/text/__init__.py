"""From text or Python tokens to word ids, and from stored words back to strings."""
