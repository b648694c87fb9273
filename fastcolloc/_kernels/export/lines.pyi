from ..._util.aliases import Array, Bytes, Mask

def format_lines(
    cells: list[tuple[bytes, Array, Bytes | None, bool, Mask | None]],
    n_rows: int,
    missing: bytes,
    ending: bytes,
) -> Bytes: ...
