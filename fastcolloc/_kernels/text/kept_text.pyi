from ..._util.aliases import Array, Bytes, Ids, Integers

def copy_text(text: Bytes, out: Bytes) -> None: ...
def copy_places(
    starts: Array,
    lengths: Array,
    origins: Ids,
    ids: Ids,
    base: int,
    out_starts: Array,
    out_lengths: Array,
) -> None: ...
def trim_bounds(text: Bytes, bounds: Integers) -> None: ...
