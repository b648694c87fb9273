"""Fuzz one target with atheris: "tokenizer", "parsers", "readers", "loader" or "query".

    python tests/fuzz/run.py loader FOLDER -max_total_time=600

FOLDER keeps the inputs between runs, and further options are libFuzzer's. A file in its place is
run once. Turn a failing input into a case of tests/readers/test_hostile_files.py.

To see faults inside the kernels, install atheris and build a copy of the checkout with clang:

    export CC=clang LDSHARED="clang -shared"
    export CFLAGS="-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=undefined"
    CFLAGS+=" -fno-sanitize=pointer-overflow"  # clang faults the NULL + 0 in Cython's own code
    pip install --editable .
    export ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1
    export LD_PRELOAD=$(python -c "import atheris; print(atheris.path())")/asan_with_fuzzer.so
"""

import importlib
import sys
import warnings
from pathlib import Path

import atheris


def main():
    name, folder = sys.argv.pop(1), Path(sys.argv[1])
    with atheris.instrument_imports(include=["fastcolloc"]):
        target = importlib.import_module(f"fuzz_{name}")
    if not folder.is_file():
        folder.mkdir(parents=True, exist_ok=True)
        for number, seed in enumerate(target.seeds()):
            (folder / f"seed-{number}").write_bytes(seed)
    warnings.simplefilter("error", RuntimeWarning)

    def mutate(data, most_bytes, seed):
        if seed % 4 and hasattr(target, "mutated"):
            return target.mutated(data, seed)[:most_bytes]
        return atheris.Mutate(data, most_bytes)

    atheris.Setup(sys.argv, target.check, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
