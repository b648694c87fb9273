"""Writes api.md from the package's signatures and docstrings: python docs/api.py"""

import importlib
import inspect
from pathlib import Path

MODULES = ["", ".measures", ".plot", ".compat", ".distributed"]
INTRODUCTION = """# API reference

Every public name, with the first line of its docstring. `help(name)` describes each parameter.
Whatever is not listed here is private, and may change.
"""


def signature(function):
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in inspect.signature(function).parameters.items()
        if name != "self"
    ]
    # A class that only the library makes takes nothing that has a name.
    return "" if parameters and parameters[0].name == "_" else str(inspect.Signature(parameters))


def entry(name, thing, indent=""):
    call = signature(thing) if callable(thing) else ""
    has_own_docstring = not isinstance(thing, frozenset)
    summary = f": {inspect.getdoc(thing).splitlines()[0]}" if has_own_docstring else ""
    return f"{indent}- `{name}{call}`{summary}"


def members(kind):
    names = {
        name
        for base in kind.__mro__
        if base.__module__.startswith("fastcolloc")
        for name in vars(base)
    }
    return [(name, getattr(kind, name)) for name in sorted(names) if not name.startswith("_")]


def page():
    lines = [INTRODUCTION]
    for module in (importlib.import_module(f"fastcolloc{name}") for name in MODULES):
        lines.append(f"## `{module.__name__}`\n")
        for name in module.__all__:
            if not inspect.ismodule(thing := getattr(module, name)):
                lines.append(entry(name, thing))
                if inspect.isclass(thing):
                    lines += [entry(*member, indent="  ") for member in members(thing)]
        lines.append("")
    return "\n".join(lines)


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), "utf-8")
