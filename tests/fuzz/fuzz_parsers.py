"""The parsers of formats stay inside any bytes, UTF-8 or not, and so do the spans they give.

Unlike a reader's blocks, the text has no padding, so a sanitizer sees one byte read too many.
"""

import numpy as np

from fastcolloc._kernels.formats import annotated, conllu, csv, json, lines, token_lists, vertical

SEPARATORS = [b",", b"\t", b" ", b"", "¦".encode()]
LONG = "long " * 15


def check_spans(text, spans):
    starts, ends = spans.reshape(-1, 2).T
    assert np.all((starts >= 0) & (starts <= ends) & (ends <= len(text)))


def check_items(text, items):
    starts, ends, tag_lengths = items[:, items[1] >= 0]
    check_spans(text, np.column_stack([starts, ends]))
    assert np.all(tag_lengths <= ends - starts)


def check_cells(text, offsets):
    check_spans(text, np.column_stack([offsets[:-1], offsets[1:]]))
    text = text[: offsets[-1]].copy()
    token_lists.classify_cells(text, offsets)
    tokens, items, _ = token_lists.parse_cells(text, offsets, 2)
    check_items(tokens, items.T)


def check_csv(text, choice):
    dialect = csv.Dialect(SEPARATORS[choice % 5], choice < 200)
    cut, _ = dialect.find_last_row_end(text, choice % 2)
    assert 0 <= cut <= len(text)
    check_cells(*dialect.copy_cells(text, dialect.split_rows(text)[0]))
    spans, *_ = dialect.select_cells(text, [b"a", b'"', b""], np.array([1, 0, 2]), 2)
    check_cells(*dialect.copy_cells(text, spans.reshape(-1, 2)))


def check_json(text, choice):
    assert max(json.ArrayCutter().find_outer_commas(text)) < len(text)
    assert max(lines.find_outer_line_ends(text)) < len(text)
    for _, members, keys, _ in [
        json.scan_objects(text, lines.find_filled_lines(text)),
        json.scan_array(text, choice % 2, choice // 2 % 2),
    ]:
        check_cells(*json.copy_values(text, np.concatenate([keys, members[:, 3:]])))


def check_token_lists(text, _):
    check_cells(text, np.array([0, len(text)]))


def check_conllu(text, choice):
    places = np.array([2, 3, 1, choice % 5 - 1])
    spans, marks, _ = conllu.scan_lines(text, 4, choice % 2 - 1, np.array([1]), places)
    check_spans(text, spans)
    ends, *_ = annotated.find_document_ends(marks, len(spans), False, choice < 128)
    check_items(*conllu.spell_tokens(text, spans, ends, choice % 3)[:2])


def check_vertical(text, choice):
    places = np.array([choice % 3, choice // 3 % 3, 0])
    spans, marks, *_ = vertical.scan_lines(text, places, 1, choice % 5 == 1, choice > 200)
    check_spans(text, spans)
    ends, *_ = annotated.find_document_ends(marks, len(spans), choice % 2, choice < 128)
    check_items(*vertical.spell_tokens(text, spans, ends, choice % 7, choice % 2))


CHECKS = [
    (check_csv, f'a,"""",\n{LONG}, "b""\n물"\n\n,\xa0\nx,"[\'a\']",,\n'),
    (check_json, f'{{"a": "{LONG}\\ud83d\\ude00\\n", "b": [-1.5e3, {{"c": null}}], "d": 1e15}}\n'),
    (check_json, ',{"a": ["b", ["c", "N"], NaN]} ,{"a": -0, "b": true}]'),
    (check_token_lists, "[np.str_('\\U0001f600\\x41'), None, (u'a', \"N\"), ..., '\\n',]"),
    (check_conllu, f"# global.columns = A\n1-2\ta\t_\t_\n1\t{LONG}\t_\tX\n2.1\t-LRB-\t물\t,\n\n"),
    (
        check_vertical,
        f"<!--\n-->\n<s a>\n&amp;&#x41;&#1;\t{LONG}\t<unknown>\n<g/>\n,\t_\t,-x\n</s>",
    ),
]


def seeds():
    valid = [bytes([i, j]) + text.encode() for i, (_, text) in enumerate(CHECKS) for j in (0, 5)]
    # A character that claims more bytes than it has takes the tag's ">" with it.
    return [*valid, b"\5\0</\xffs>"]


def check(data):
    if len(data) >= 2:
        CHECKS[data[0] % len(CHECKS)][0](np.frombuffer(data[2:], np.uint8).copy(), data[1])
