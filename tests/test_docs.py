"""The manual and the docstrings run as printed.

A page's ```python blocks run in order, in an empty folder. A block of >>> lines is a doctest.
A ```text block right after a plain block is what that block prints. Blocks that need files of
the reader's own are marked ```py, and are only compiled.
"""

import ast
import doctest
import gzip
import importlib
import json
import lzma
import pkgutil
import re
import runpy
from pathlib import Path

import pytest

import fastcolloc

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(python|py)\n(.*?)^```\n(?:\n```text\n(.*?)^```)?", re.M | re.S)
MODULES = [
    module.name
    for module in pkgutil.walk_packages(fastcolloc.__path__, "fastcolloc.")
    if "._kernels" not in module.name and not module.name.endswith("__main__")
]


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=lambda p: p.name
)
def test_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "__main__"}
    for language, code, printed in BLOCK.findall(page.read_text("utf-8")):
        if code.startswith(">>>"):
            test = doctest.DocTestParser().get_doctest(code, names, page.name, None, 0)
            assert doctest.DocTestRunner().run(test, clear_globs=False).failed == 0
            names = test.globs
            continue
        program = compile(code, page.name, "exec")
        if language == "python":
            capsys.readouterr()
            exec(program, names)
            assert not printed or capsys.readouterr().out == printed


def test_docstrings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runner, parser = doctest.DocTestRunner(), doctest.DocTestParser()
    # From the source: doctest's own finder skips whatever names a public module as its home.
    for module in map(importlib.import_module, MODULES):
        for node in ast.walk(ast.parse(Path(module.__file__).read_text("utf-8"))):
            if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
                text, names = ast.get_docstring(node) or "", dict(vars(module))
                runner.run(parser.get_doctest(text, names, module.__name__, module.__file__, 0))
    assert runner.failures == 0
    assert runner.tries > 40


def test_the_api_reference_has_every_public_name():
    listed = re.findall(r"^::: fastcolloc\.(\w+)", (ROOT / "docs/api.md").read_text("utf-8"), re.M)
    assert set(fastcolloc.__all__) <= set(listed)


def test_the_english_tutorial_runs_on_real_text(data, tmp_path, monkeypatch):
    """Its blocks need files that the reader downloads. The same texts are among the real data."""
    pytest.importorskip("matplotlib").use("agg")
    monkeypatch.chdir(tmp_path)
    Path("state_union").mkdir()
    for number, line in enumerate(
        lzma.decompress((data / "speeches.jsonl.xz").read_bytes()).splitlines()
    ):
        speech = json.loads(line)
        name = f"state_union/{speech['year']}-{speech['president']}-{number}.txt"
        Path(name).write_text(speech["text"], "latin-1", "replace")
    treebank = (data / "formats" / "en_ewt-ud-dev.conllu.gz").read_bytes()
    Path("en_ewt-ud-dev.conllu").write_bytes(gzip.decompress(treebank))
    names = {}
    for _, code, _ in BLOCK.findall((ROOT / "docs" / "tutorial.md").read_text("utf-8")):
        exec(code, names)
    assert "weapons of mass destruction" in [row.text for row in names["changes"]]
    assert Path("trends.html").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.S)
    targets = re.findall(r"\]\((?!https://)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_demo(capsys):
    runpy.run_path(str(ROOT / "docs" / "demo.py"))
    assert "square brackets" in capsys.readouterr().out
