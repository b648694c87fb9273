"""Lays out the text of HTML and XML in lines, as a browser does."""

import re

# Not `\s`, which has the no-break space too.
_WHITE_SPACE = re.compile(r"[ \t\n\r\f]{2,}|[\t\n\r\f]")


class VisibleText:
    """Collects text with its white space collapsed. Breaks in a row count as the strongest one.

    With `document="line"` a block is a line, and otherwise it is a paragraph.
    """

    def __init__(self, document: str) -> None:
        self._breaks = ("", " ", "\n", "\n" if document == "line" else "\n\n")
        self._parts: list[str] = []
        # The break that the next text will follow, as its place among `_breaks`.
        self._pending = 0
        self._has_text = self._joins_next = False

    def add(self, text: str) -> None:
        if not (words := text.strip(" \t\n\r\f")):
            if text:
                self.add_space()
            return
        if text[0] != words[0]:
            self.add_space()
        if self._has_text and not (self._joins_next and self._pending == 1):
            self._parts.append(self._breaks[self._pending])
        has_odd_space = "  " in words or not words.isprintable()
        self._parts.append(_WHITE_SPACE.sub(" ", words) if has_odd_space else words)
        self._pending = int(text[-1] != words[-1])
        self._has_text, self._joins_next = True, False

    def add_preformatted(self, text: str) -> None:
        first, *others = text.split("\n")
        self.add(first)
        for line in others:
            self.end_line()
            self.add(line)

    def add_space(self) -> None:
        self._pending = self._pending or 1

    def join_next(self) -> None:
        """Let the next text go on with the last word, whatever spaces lie between."""
        self._joins_next = True

    def end_line(self) -> None:
        """Two in a row leave a blank line, which ends a block."""
        self._pending = 3 if self._pending >= 2 else 2

    def end_block(self) -> None:
        self._pending = 3

    def take(self) -> str:
        """The text since the last call."""
        text, self._parts = "".join(self._parts), []
        return text
