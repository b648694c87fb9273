"""A sparse matrix times a narrow dense one."""

from ..intrinsics cimport prefetch
from ..typedefs cimport position_t, word_t


cdef enum:
    # With this few columns a row's sums stay in registers. SciPy's go through memory.
    WIDTH = 16
    LOOK_AHEAD = 16

PANEL_WIDTH = WIDTH


def multiply_by_panel(const position_t[::1] row_offsets not None,
                      const word_t[::1] columns not None, const float[::1] values not None,
                      const float[:, ::1] panel not None, float[:, ::1] out not None):
    """Multiply some rows of a valid CSR matrix by a dense panel.

    row_offsets : (n_rows + 1,) where each row's entries lie in `columns` and `values`
    columns, values : (n_entries,) of the whole matrix
    panel : (n_columns, PANEL_WIDTH)
    out : (n_rows, PANEL_WIDTH), written
    """
    if not (panel.shape[1] == out.shape[1] == WIDTH and out.shape[0] == row_offsets.shape[0] - 1):
        raise ValueError(f"panel and out must have {WIDTH} columns, and out a row for each row")
    cdef float sums[WIDTH]
    cdef float value
    cdef const float* other
    cdef Py_ssize_t row, k
    cdef position_t entry, last = columns.shape[0] - 1
    with nogil:
        for row in range(out.shape[0]):
            for k in range(WIDTH):
                sums[k] = 0
            for entry in range(row_offsets[row], row_offsets[row + 1]):
                prefetch(&panel[0, 0] + <size_t>columns[min(entry + LOOK_AHEAD, last)] * WIDTH)
                value, other = values[entry], &panel[0, 0] + <size_t>columns[entry] * WIDTH
                for k in range(WIDTH):
                    sums[k] += value * other[k]
            for k in range(WIDTH):
                out[row, k] = sums[k]
