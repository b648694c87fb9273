"""Hash tables, buffers and sorts that the other kernels are built from."""
