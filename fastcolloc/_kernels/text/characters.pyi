# Only other kernels call this module. Cython lists what it offers them here.
__pyx_capi__: dict[str, object]
