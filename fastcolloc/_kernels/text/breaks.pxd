# What a stream of encoded tokens holds beside words.
cpdef enum Break:
    GAP = -1                        # always kept
    PUNCTUATION = -2                # a run of it leaves one gap, or nothing
    LINE_BREAK = -3                 # white space; two in a row act as a SEPARATOR
    DOCUMENT_END = -4
    DOCUMENT_END_UNLESS_EMPTY = -5
    PARAGRAPH_LINE_BREAK = -6       # white space; two in a row end a document that is not empty
    PART_END = -7                   # ends a document, but not the row or paragraph that holds it
    PART_END_UNLESS_EMPTY = -8
    # A gap, but none at a document's edge or beside another gap. It must be the lowest.
    SEPARATOR = -9
