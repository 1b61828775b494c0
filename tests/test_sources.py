"""Faults in the C++ sources that the usual build lets through."""

import re
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent
DEFINITION = re.compile(r"(?:struct|class|enum class|enum|union) (?:alignas\(\w+\) )?(\w+)(?: final)?(?: :[^;]*)? \{")


def shared_types(source):
    """The full names of the types outside anonymous namespaces, in code that clang-format has laid out."""
    namespaces = []
    for line in source.splitlines():
        if opening := re.fullmatch(r"namespace ?([\w:]*) \{", line):
            namespaces.append(opening[1])
        elif line.startswith("}  // namespace"):
            namespaces.pop()
        elif (definition := DEFINITION.match(line)) and all(namespaces):
            yield "::".join([*namespaces, definition[1]])


def test_shared_types_are_found():
    source = "namespace a {\nnamespace {\nstruct B {};\n}  // namespace\nclass C : D {\nstruct E;\n}  // namespace a\n"
    assert list(shared_types(source)) == ["a::C"]


def test_each_type_is_defined_once():
    """Else the linker gives one the functions of the other, without a word."""
    files = defaultdict(list)
    for path in (ROOT / "src").rglob("*.[ch]pp"):
        for name in shared_types(path.read_text()):
            files[name].append(path.name)
    assert {name: found for name, found in files.items() if len(found) > 1} == {}


def test_fmt_join_has_its_header():
    """It moved there in fmt 11, which conda-forge has and Debian 12 has not."""
    folders = ("bench", "cli", "python", "r", "src", "tests")
    sources = {path: path.read_text() for folder in folders for path in (ROOT / folder).rglob("*.[ch]pp")}
    assert [path for path, text in sources.items() if "fmt::join" in text and "<fmt/ranges.h>" not in text] == []


def test_labels_do_not_depend_on_the_system_mathematics():
    """Its last digits differ between processors. core/elementary.hpp has functions that do not."""
    call = re.compile(r"std::(exp|log)(2|10|m1|1p)?\(")
    layers = ("io", "pipeline", "community", "experiment", "app/input", "app/setup")
    sources = [path for layer in layers for path in (ROOT / "src/reseed" / layer).rglob("*.[ch]pp")]
    assert [path.name for path in sources if call.search(path.read_text())] == ["simulate.cpp"]
