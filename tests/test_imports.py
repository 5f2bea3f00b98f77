"""What import-linter's layers leave open: cycles inside a layer."""

from graphlib import TopologicalSorter

import grimp
import pytest


@pytest.fixture(scope="module")
def imports():
    """Each (importer, imported), those inside functions too. Imports for type checkers never run."""
    graph = grimp.build_graph("ludolog", exclude_type_checking_imports=True, cache_dir=None)
    return [
        (name, other) for name in graph.modules for other in graph.find_modules_directly_imported_by(name)
    ]


def assert_no_cycle(pairs):
    order = TopologicalSorter()
    for importer, imported in pairs:
        order.add(importer, imported)
    assert list(order.static_order())  # raises CycleError, which lists the cycle


def test_no_module_imports_itself_by_way_of_others(imports):
    assert_no_cycle(imports)


def test_no_two_neighbours_in_a_package_need_each_other(imports):
    def where_they_part(first, second):
        first, second = first.split("."), second.split(".")
        depth = next((n for n, (a, b) in enumerate(zip(first, second, strict=False), 1) if a != b), None)
        return depth and (".".join(first[:depth]), ".".join(second[:depth]))

    assert_no_cycle(filter(None, (where_they_part(*pair) for pair in imports)))
