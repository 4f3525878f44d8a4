"""`graph`: what rests on what, among the statements, the rules and a derivation."""

from dataclasses import dataclass

import networkx as nx

from symcalib.api.derive import Result
from symcalib.api.results import Printable
from symcalib.audit import dependencies, library
from symcalib.audit.dependencies import Digraph
from symcalib.report.answers.graph import (
    Edges,
    Nodes,
    graph_document,
    graph_dot,
    graph_fields,
    graph_mermaid,
    standing,
)
from symcalib.report.document import Document
from symcalib.report.json_fields import Fields
from symcalib.report.plots.files import PathLike, Picture, refuse_early, saved

_DERIVATION = "derivation"


@dataclass(frozen=True, repr=False)
class Graph(Printable):
    """An edge runs from a node to one that it uses. Statuses are as recorded; `paper` confirms them."""

    _whole: Digraph
    _focus: tuple[str, ...] = ()

    @property
    def networkx(self) -> Digraph:
        """A copy. Nodes have `kind`, `status`, `coq`, `through` and `repaired`; edges have `kind`."""
        near = {*self._focus, *self._reached(self._focus), *self._reached(self._focus, upwards=True)}
        graph = self._whole.copy()
        graph.remove_nodes_from([name for name in self._whole if self._focus and name not in near])
        return graph

    def rests_on(self, id: str) -> list[str]:
        """Everything that the proof, its repair or its check uses, directly or not."""
        return self._reached(library.matching(id, self._whole))

    def dependents(self, id: str) -> list[str]:
        """Everything that rests on this statement or rule."""
        return self._reached(library.matching(id, self._whole), upwards=True)

    def dot(self) -> str:
        return graph_dot(*self._parts())

    def mermaid(self) -> str:
        return graph_mermaid(*self._parts())

    def plot(self, path: PathLike | None = None, force: bool = False) -> Picture:
        """A picture, saved if there is a path. That of the whole graph leaves out the rules."""
        refuse_early(path, force)
        from symcalib.report.plots.graph import graph_figure

        nodes, edges = self._parts()
        if not self._focus:
            nodes = {name: node for name, node in nodes.items() if node["kind"] != "rule"}
            edges = [edge for edge in edges if edge[2] in ("proof", "repair")]
        return saved(graph_figure(nodes, edges), path, force)

    def _document(self) -> Document:
        answers = {}
        for name in self._focus:
            answers[f"{name} ({standing(self._whole.nodes[name])}) rests on"] = self._reached([name])
            if name != _DERIVATION:
                answers[f"On {name} rest"] = self._reached([name], upwards=True)
        return graph_document(*self._parts(), answers)

    def _fields(self) -> Fields:
        return graph_fields(*self._parts())

    def __repr__(self) -> str:
        return f"<Graph of {len(self.networkx)} statements and rules>"

    def _reached(self, names: list[str] | tuple[str, ...], upwards: bool = False) -> list[str]:
        search = nx.ancestors if upwards else nx.descendants
        found = {other for name in names for other in search(self._whole, name)}
        return [name for name in self._whole if name in found]

    def _parts(self) -> tuple[Nodes, Edges]:
        graph = self.networkx
        return graph.nodes, list(graph.edges(data="kind"))


def graph(id: str | Result | None = None) -> Graph:
    """The whole graph, or a statement with what it rests on and what rests on it.

    Given a result of `derive`, it has a node "derivation" that uses the rules of its steps.
    """
    statements = library.statements().values()
    if isinstance(id, Result):
        return Graph(dependencies.build(statements, {_DERIVATION: id.steps}), (_DERIVATION,))
    whole = dependencies.build(statements)
    return Graph(whole, () if id is None else tuple(library.matching(id, whole)))
