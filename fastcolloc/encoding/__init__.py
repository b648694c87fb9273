"""Text and tokens to word ids."""
