import sys
import unicodedata
from xml.etree import ElementTree

from fastcolloc._util import display

EVERY_CHARACTER = "".join(map(chr, range(sys.maxunicode + 1)))


def test_printable_text_is_valid_xml_and_keeps_its_direction():
    shown = display.printable(EVERY_CHARACTER)
    assert ElementTree.fromstring(f"<a><![CDATA[{shown}]]></a>").text == shown
    reordering = {"LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI", "B"}
    assert reordering.isdisjoint(map(unicodedata.bidirectional, shown))
    assert display.printable("a\u200e\u200f\u061c\ufffe") == r"a\u200e\u200f\u061c\ufffe"
