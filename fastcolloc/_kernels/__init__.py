"""Compiled kernels: arrays in, arrays out, no policy.

A corpus's ids may belong to the caller, who can change them at any moment. So a kernel reads
each id once and takes any id outside the vocabulary for a gap.
"""
