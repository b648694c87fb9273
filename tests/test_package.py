"""The package as a whole: what it imports, its layers and its docstrings."""

import importlib
import importlib.util
import inspect
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import fastcolloc as fc
from fastcolloc.results import (
    BranchingEntropy,
    Concordance,
    Frequencies,
    Frequency,
    Line,
    Row,
    WordVectors,
)

PACKAGE = Path(fc.__file__).parent
SOURCE = Path(__file__).parent.parent / "fastcolloc"
EXTRAS = ["dask", "distributed", "kiwipiepy", "matplotlib", "pandas", "pyarrow", "xlsxwriter"]
EXTRAS += ["aiohttp", "networkx", "python_calamine", "sklearn"]
PEERS = ["gensim", "nltk", "polars", "tomotopy"]
PUBLIC_MODULES = ["", ".measures", ".plot", ".compat", ".distributed", ".sklearn"]
# Users meet these as results, and never make them.
RESULTS = [BranchingEntropy, Concordance, Frequencies, Frequency, Line, Row, WordVectors]


def python(code, folder=None):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


@pytest.mark.skipif("FASTCOLLOC_BUILD" not in os.environ, reason="only for `make sanitize`")
def test_the_instrumented_build_is_the_one_imported():
    build = Path(os.environ["FASTCOLLOC_BUILD"], "fastcolloc")
    assert build == PACKAGE
    assert python("import fastcolloc; print(*fastcolloc.__path__)").stdout.strip() == str(build)
    for source in SOURCE.rglob("*.pyx"):
        name = ".".join(source.relative_to(SOURCE.parent).with_suffix("").parts)
        kernel = Path(importlib.import_module(name).__file__)
        assert kernel.is_relative_to(build)
        assert b"__asan_report" in kernel.read_bytes()
        assert b"__ubsan_handle_add_overflow" in kernel.read_bytes()


def test_importing_and_the_main_job_load_no_extra():
    done = python("""
import sys, fastcolloc as fc, fastcolloc.cli, fastcolloc.compat, fastcolloc.plot
str(fc.collocations(fc.Corpus.from_texts(["new york"]), min_count=1))
print(*sys.modules)
""")
    loaded = set(done.stdout.split())
    assert "fastcolloc" in loaded, done.stderr
    assert loaded & {*EXTRAS, *PEERS} == set()
    # It would add a third to the time of the import. SciPy loads it at its first use.
    assert "scipy.sparse" not in loaded


def test_an_unbuilt_checkout_says_how_to_build_it(tmp_path):
    shutil.copytree(SOURCE, tmp_path / "fastcolloc", ignore=shutil.ignore_patterns("*.so", "*.pyd"))
    done = python("import sys; sys.path.insert(0, ''); import fastcolloc", tmp_path)
    assert re.match(r"ImportError: .*`pip install -e \.`", done.stderr.splitlines()[-1])


@pytest.mark.parametrize(
    ("call", "extra"),
    [
        ("fc.Corpus.from_texts(['밤'], tokenizer='kiwi')", "korean"),
        ("ranking.to_pandas()", "frames"),
        ("ranking.to_excel('a.xlsx')", "excel"),
        ("import fastcolloc.plot; fc.plot.bars(ranking)", "plot"),
        ("import fastcolloc.plot; fc.plot.network(ranking)", "plot"),
        ("import fastcolloc.distributed", "dask"),
    ],
)
def test_a_missing_extra_names_itself(call, extra, tmp_path):
    code = f"""
import sys
sys.modules.update(dict.fromkeys({EXTRAS}))
import fastcolloc as fc
ranking = fc.collocations([["new", "york"]], min_count=1)
{call}
"""
    message = python(code, tmp_path).stderr.splitlines()[-1]
    assert message.startswith("ImportError")
    assert f'pip install ".[{extra}]"' in message


def docstring_faults(name, thing, *, is_called=True):
    """What the docstrings of a function, or of a class and its public members, leave out."""
    is_class = inspect.isclass(thing)
    docstring = thing.__doc__ if is_class else inspect.getdoc(thing)
    # Dataclasses and named tuples make one up from their signature.
    if not docstring or (is_class and docstring.startswith(f"{thing.__name__}(")):
        yield f"{name} has no docstring"
    elif is_called and callable(thing):
        for parameter in inspect.signature(thing).parameters:
            is_private = parameter == "self" or parameter.startswith("_")
            if not is_private and not re.search(rf"\b{parameter}\b", docstring):
                yield f"{name} does not name {parameter}"
    if is_class:
        ours = [base for base in thing.__mro__ if base.__module__.startswith("fastcolloc")]
        for member in sorted({key for base in ours for key in vars(base) if key[0] != "_"}):
            value = getattr(thing, member)
            if inspect.isroutine(value) or isinstance(value, property):
                yield from docstring_faults(f"{name}.{member}", value)


@pytest.mark.parametrize("suffix", PUBLIC_MODULES)
def test_public_names_have_docstrings_that_name_their_parameters(suffix):
    if suffix == ".distributed":
        pytest.importorskip("dask")
    module = importlib.import_module(f"fastcolloc{suffix}")
    assert module.__doc__
    things = {name: getattr(module, name) for name in module.__all__}
    faults = [docstring_faults(name, thing) for name, thing in things.items() if callable(thing)]
    assert [fault for found in faults for fault in found] == []


@pytest.mark.parametrize("result", RESULTS)
def test_results_have_docstrings_that_name_their_parameters(result):
    assert list(docstring_faults(result.__name__, result, is_called=False)) == []
