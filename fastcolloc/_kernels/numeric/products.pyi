from ..._util.aliases import Array, Ids, Integers

PANEL_WIDTH: int

def multiply_by_panel(
    row_offsets: Integers, columns: Ids, values: Array, panel: Array, out: Array
) -> None: ...
