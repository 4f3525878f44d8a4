"""`graph`: what rests on what, among the statements, the rules, a derivation and a user's claims."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import networkx as nx

from symcalib.api.check import Claims, checked
from symcalib.api.derive import Result
from symcalib.api.drawing import drawn_in_time
from symcalib.api.results import Printable
from symcalib.api.running import DEFAULT_TIMEOUT, refuse_bad_limits
from symcalib.audit import dependencies, library
from symcalib.audit.dependencies import Digraph
from symcalib.audit.linking import linked_claims
from symcalib.model.audit import CheckedClaim
from symcalib.reading.views import refuse_many_nodes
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

ClaimSources = PathLike | Iterable[PathLike] | Claims | None

_DERIVATION = "derivation"


@dataclass(frozen=True, repr=False)
class Graph(Printable):
    """An edge runs from a node to one that it uses. A statement has its recorded status."""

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

    def plot(
        self, path: PathLike | None = None, force: bool = False, *, timeout: float | None = DEFAULT_TIMEOUT
    ) -> Picture:
        """A picture, saved if there is a path. That of the whole graph leaves out the rules."""
        refuse_early(path, force)
        from symcalib.report.plots.graph import graph_figure

        return saved(drawn_in_time(partial(graph_figure, *self._drawn_parts()), timeout), path, force)

    def _drawn_parts(self) -> tuple[Nodes, Edges]:
        nodes, edges = self._parts()
        nodes = {name: node for name, node in nodes.items() if self._focus or node["kind"] != "rule"}
        refuse_many_nodes(len(nodes))
        return nodes, [edge for edge in edges if self._focus or edge[2] in ("proof", "repair")]

    def _document(self) -> Document:
        answers = {}
        for name in self._focus:
            answers[f"{name} ({standing(self._whole.nodes[name])}) rests on"] = self._reached([name])
            if self._whole.nodes[name]["kind"] != _DERIVATION:
                answers[f"On {name} rest"] = self._reached([name], upwards=True)
        return graph_document(*self._parts(), answers)

    def _fields(self) -> Fields:
        return graph_fields(*self._parts())

    def _reasons(self) -> Iterable[str | None]:
        return (node.get("reason") for node in self._whole.nodes.values())

    def __repr__(self) -> str:
        return f"<Graph of {len(self.networkx)} statements and rules>"

    def _reached(self, names: list[str] | tuple[str, ...], upwards: bool = False) -> list[str]:
        search = nx.ancestors if upwards else nx.descendants
        found = {other for name in names for other in search(self._whole, name)}
        return [name for name in self._whole if name in found]

    def _parts(self) -> tuple[Nodes, Edges]:
        graph = self.networkx
        return graph.nodes, list(graph.edges(data="kind"))


def graph(
    id: str | Result | None = None,
    *,
    claims: ClaimSources = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    seed: int = 0,
) -> Graph:
    """The whole graph, or a statement or claim with what it rests on and what rests on it.

    Given a result of `derive`, it has a node "derivation" that uses the rules of its steps. `claims` adds
    those of one or more files, each checked within `timeout`, or those that `check` has checked.
    """
    return built_graph(id, claims, timeout, seed)


def built_graph(
    id: str | Result | None, claims: ClaimSources, timeout: float | None, seed: int, to_draw: bool = False
) -> Graph:
    refuse_bad_limits(timeout, seed)
    derivations = {_DERIVATION: id.steps} if isinstance(id, Result) else {}
    built = partial(dependencies.build, library.statements().values(), derivations)

    def focused(entries: Sequence[CheckedClaim]) -> Graph:
        whole = built(entries)
        if isinstance(id, Result):
            return Graph(whole, tuple(x for x in whole if whole.nodes[x]["kind"] == _DERIVATION))
        return Graph(whole, () if id is None else tuple(library.matching(id, whole)))

    if isinstance(claims, Claims):
        return focused(claims._claims + claims._bounds)
    files: Any = [claims] if isinstance(claims, str) or not isinstance(claims, Iterable) else claims
    written = linked_claims([] if claims is None else files)
    # An unknown id, or too large a picture, is refused before anything is derived.
    unchecked = focused(list(map(CheckedClaim, written)))
    if to_draw:
        unchecked._drawn_parts()
    return focused(checked(written, timeout, seed)) if written else unchecked
