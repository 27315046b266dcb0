"""The source includes in one direction, between folders and between the files of a folder."""
import graphlib
import re

from harness import SOURCE

FRAMEWORK = SOURCE / "framework"

# A folder includes only from itself and from those before it.
LAYERS = (
    "include core io linalg solvers domains geometry job archive run campaign analysis figures "
    "check api cli python"
).split()


def includes(folder):
    """Every pair of a source file in the folder and a file of the project that it includes."""
    for path in sorted(folder.rglob("*.[ch]")):
        for name in re.findall(r'^#include ["<](.+)[">]', path.read_text(), re.MULTILINE):
            places = (path.parent / name, FRAMEWORK / name, FRAMEWORK / "include" / name)
            found = next((place.resolve() for place in places if place.is_file()), None)
            if found:
                yield path, found


def layer(path):
    return LAYERS.index(path.relative_to(FRAMEWORK).parts[0])


def test_folders_include_only_from_earlier_layers():
    pairs = list(includes(FRAMEWORK))
    assert len(pairs) > 100
    assert [f"{a} includes {b}" for a, b in pairs if layer(b) > layer(a)] == []


def test_no_files_include_each_other():
    """A source file and its header count as one. A cycle raises an error that lists it."""
    order = graphlib.TopologicalSorter()
    for folder in ("framework", "algorithms", "barriers", "losses"):
        for user, used in includes(SOURCE / folder):
            if user.with_suffix("") != used.with_suffix(""):
                order.add(str(user.with_suffix("")), str(used.with_suffix("")))
    assert len(list(order.static_order())) > 100


def test_modules_see_only_the_public_headers():
    for folder in ("algorithms", "barriers", "losses"):
        for user, used in includes(SOURCE / folder):
            assert used.is_relative_to(SOURCE / folder) or layer(used) == 0, (user, used)


def test_only_linalg_names_a_kind_of_factor():
    kinds = re.compile(r"\bFACTOR_(AUTO|STRUCTURED|EIGEN|CHOLESKY|SPARSE)\b|linalg/kinds.h")
    naming = [path for path in FRAMEWORK.rglob("*.[ch]") if kinds.search(path.read_text())]
    assert {path.relative_to(FRAMEWORK).parts[0] for path in naming} == {"linalg"}
