# What a stream of encoded tokens holds beside words.
cpdef enum Break:
    GAP = -1            # always kept
    PUNCTUATION = -2    # a run of it leaves one gap, or nothing
    LINE_BREAK = -3     # white space; two in a row are a blank line
    DOCUMENT_END = -4
