"""A document as LaTeX, followed by the lemmas that its steps rest on."""

import re
from collections.abc import Mapping, Sequence

from symcalib.model.derivation import Step
from symcalib.model.lemma import WrittenLemma
from symcalib.model.sentence import Sentence, joined
from symcalib.report.document import (
    Block,
    Citing,
    Display,
    Document,
    Grid,
    Headline,
    Items,
    Latex,
    Lead,
    Lemmas,
    Listing,
    Once,
    Paragraph,
    Proof,
    Prose,
    Section,
    Table,
    Theorem,
    Wordings,
)
from symcalib.report.lemmas import exported, lemma_label, lemma_name, opening
from symcalib.report.notation import sentence_latex, sentence_text
from symcalib.report.notation.latex_line_breaks import share_of_first_column
from symcalib.report.notation.latex_words import escape_latex
from symcalib.report.printers.latex_paragraphs import display, filled, paragraph
from symcalib.report.statements import title as statement_title

# Loose lines are better than a formula in the margin, or one that is cut after a plus sign.
_LOOSE_LINES = r"\setlength{\emergencystretch}{.5\linewidth}\binoppenalty=9000 \relpenalty=3000\relax"
_PREAMBLE = r"""\documentclass{article}
\usepackage{amsmath, amssymb, amsthm, longtable}
\usepackage[margin=1in]{geometry}"""

# A fragment cannot know what else its document holds, so TeX settles that.
_ONCE = r"""% A lemma that an earlier export has put into this document is left out.
\long\def\symcalibonce#1#2{\ifcsname symcalib@#1\endcsname\else
  \expandafter\gdef\csname symcalib@#1\endcsname{}\symcalibopening\def\symcalibopening{}#2\fi}"""
_OWN_LABELS = r"""% A label that an earlier export has taken gets a star, and so do the references to it here.
\let\symcalibmark\label \let\symcalibcite\ref
\def\symcalibstars#1#2{\ifcsname symcalib@#1\endcsname\csname symcalib@#1\endcsname#2\fi}%
\def\label#1{\edef\symcalibnew{\symcalibstars{#1}*}%
  \global\expandafter\let\csname symcalib@#1\endcsname\symcalibnew\symcalibmark{#1\symcalibnew}}%
\def\ref#1{\symcalibcite{#1\symcalibstars{#1}{}}}"""

_NUMBERED = re.compile(r"(Theorem|Lemma|Corollary|Proposition|Definition)\s(\d+(?:\.\d+|\(\d+\))?)")
_OWN = re.compile(r"(\()?(lemma(?:-[a-z]+)+)(?(1)\))")
_EMPHASIS = re.compile(r"(?<!\S)\*([a-z][a-z\s]*)\*")


def latex(document: Document, lemmas: Mapping[str, WrittenLemma], standalone: bool = False) -> str:
    """Without `standalone`, a fragment that needs amsmath, amssymb and amsthm, and for a table longtable."""
    printer = _Printer(lemmas)
    body = printer.all(document)
    has_labels = bool(printer.labelled)
    needed = [lemmas[id] for id in printer.proved]
    heading = printer.piece(opening(printer.lemmas_opening, printer.has_steps, needed))
    used = {id: "\n\n".join(printer.all(exported(id, x))) for id, x in lemmas.items() if id in printer.proved}
    declared = [rf"\ifdefined\{x}\else\newtheorem{{{x}}}{{{x.capitalize()}}}\fi" for x in printer.kinds]
    if standalone:
        body += [heading, *used.values()] if used else []
        return "\n".join([_PREAMBLE, _LOOSE_LINES, *declared, _environment("document", "\n\n".join(body))])
    if used:
        body.append(f"{_ONCE}\n\\long\\def\\symcalibopening{{{heading}\\par}}")
        body += [f"\\symcalibonce{{{id}}}{{%\n{source}\\par}}" for id, source in used.items()]
    first = "\n".join([rf"\begingroup{_LOOSE_LINES}", *declared, *([_OWN_LABELS] if has_labels else [])])
    return "\n\n".join([first, *body]) + "\n\\par\\endgroup"


class _Printer:
    def __init__(self, lemmas: Mapping[str, WrittenLemma]) -> None:
        self.lemmas, self.has_steps = lemmas, False
        self.proved: set[str] = set()  # those that the steps so far need, and that the appendix will prove
        self.lemmas_opening: Lemmas | None = None
        self.defined: set[Once | str] = set()
        self.kinds: dict[str, None] = {}  # of theorem, in order
        self.labelled: dict[str, str] = {}  # the kind of theorem that has each label

    def all(self, blocks: Document) -> list[str]:
        parts = []
        for block in blocks:
            parts += self.all(block.formal) if isinstance(block, Wordings) else [self.piece(block)]
        return list(filter(None, parts))

    def piece(self, block: Block) -> str:
        match block:
            case str():
                return filled(escape_latex(block))
            case Sentence():
                return paragraph(block)
            case Headline(words):
                return rf"\noindent {self.piece(words).removesuffix('.')}."
            case Prose(words, uses):
                self.needs(uses)
                cited = _NUMBERED.sub(r"\1~\2 of AMMZ", _EMPHASIS.sub(r"\\emph{\1}", paragraph(words)))
                return _OWN.sub(lambda x: f"[{self.citation(x[2])}]" if x[1] else self.citation(x[2]), cited)
            case Display(term, ending):
                return display(term, ending)
            case Latex(source):
                return source
            case Once(words, topic) if (topic or block) not in self.defined:
                self.defined.add(topic or block)
                return self.piece(words)
            case Citing(words, ids):
                self.needs(ids)
                self.has_steps |= not self.proved.isdisjoint(ids)  # these may be in the steps' notation
                *others, last = map(self.citation, ids)
                listed = f"{', '.join(others)} and {last}" if others else last
                return filled(listed.join(map(escape_latex, words.split("{}"))))
            case Lemmas():
                self.lemmas_opening = block
            case Theorem():
                return self.theorem(block)
            case Step():
                self.has_steps = True
                return f"{paragraph(block.result)}\n{{\\small [{self.grounds(block)}.]}}"
            case list(body) | Paragraph(body):
                return "\n".join(self.all(body))
            case Lead(words):
                return rf"\emph{{{escape_latex(words)}}}"
            case Grid(rows):
                return _grid([list(map(sentence_latex, row)) for row in rows])
            case Section(title, body, style) if parts := self.all(body):
                return _section(escape_latex(title), parts, style)
            case Proof(body):
                return _environment("proof", "\n\n".join(self.all(body)))
            case Items(items, numbered):
                return _list("enumerate" if numbered else "itemize", [f" {x}" for x in self.all(items)])
            case Listing(rows):
                entries = [f"[{{{escape_latex(label.strip())}}}] {self.piece([x])}" for label, x in rows]
                return _list("description", entries)
            case Table(title, rows):
                return _table(escape_latex(title), [list(map(self.piece, row)) for row in rows])
        return ""

    def theorem(self, stated: Theorem) -> str:
        self.kinds[stated.kind] = None
        head = rf"\begin{{{stated.kind}}}"
        if stated.name:
            head += f"[{{{filled(escape_latex(stated.name))}}}]"
        if stated.label:
            self.labelled[stated.label] = stated.kind
            head += rf"\label{{{stated.label}}}"
        return "\n".join([head, *self.all(stated.body), rf"\end{{{stated.kind}}}"])

    def needs(self, names: Sequence[str]) -> None:
        pending = list(names)
        for name in pending:
            if name in self.lemmas and name not in self.proved:
                self.proved.add(name)
                pending += self.lemmas[name].uses

    def grounds(self, step: Step) -> str:
        """What the step rests on."""
        self.needs(step.uses)
        grounds = [self.citation(name) for name in step.uses]
        said = sentence_text(step.result)
        conditions = list(dict.fromkeys(each.about for each in step.obligations))
        if step.uses and any(sentence_text(about) not in said for about in conditions):
            listed = sentence_latex(joined(conditions, ", and that "))
            grounds.append(f"only the solver checked that {listed}")
        elif step.obligations or not step.uses:
            grounds.append("only the solver checked this")
        note = "; ".join(grounds)
        return note[0].upper() + note[1:]

    def citation(self, name: str) -> str:
        if name in self.proved:
            return rf"Lemma~\ref{{{lemma_label(name)}}}"
        if name in self.labelled:
            return rf"{self.labelled[name].capitalize()}~\ref{{{name}}}"
        if (title := statement_title(name)) == name:
            return f"Lemma ({escape_latex(lemma_name(name))}) of the symcalib manual"
        printed, is_corrected, _ = title.partition(", corrected")
        return f"{'the corrected ' if is_corrected else ''}{printed.replace(' ', '~')} of AMMZ"


def _section(title: str, parts: list[str], style: str) -> str:
    body = "\n".join(parts)
    match style:
        case "running":
            return body
        case "remarks":
            return "\n\n".join(rf"\medbreak\noindent\emph{{Remark.}} {part}" for part in parts)
        case "small":
            return rf"\smallbreak{{\small\noindent\emph{{{title}.}} {body}\par}}"
    return rf"\medbreak\noindent\textbf{{{title}.}} {body}"


def _list(kind: str, items: list[str]) -> str:
    return _environment(kind, *(rf"\item{item}" for item in items)) if items else ""


def _grid(rows: list[list[str]]) -> str:
    head, *body = ("{}" + " & ".join(row) + r" \\" for row in rows)
    opening = rf"\[ \mbox{{\renewcommand{{\arraystretch}}{{1.3}}\begin{{tabular}}{{{'l' * len(rows[0])}}}"
    return "\n".join([opening, head, r"\hline", *body, r"\end{tabular}} \]"])


def _table(title: str, rows: list[list[str]]) -> str:
    count = len(rows[0])
    first = share_of_first_column([row[0] for row in rows], count - 1)
    shares = [first, *((1 - first) / (count - 1) for _ in range(count - 1))]
    columns = "".join(rf"p{{\dimexpr{int(1000 * x) / 1000}\linewidth-2\tabcolsep\relax}}" for x in shares)
    head, *body = (" & ".join(rf"\raggedright {x}" for x in row) + r" \tabularnewline" for row in rows)
    opening = rf"\begin{{longtable}}{{{columns}}}"
    caption = rf"\multicolumn{{{count}}}{{l}}{{\textbf{{{title}}}}} \\"
    return "\n".join([opening, caption, r"\hline", head, r"\hline \endhead", *body, r"\hline\end{longtable}"])


def _environment(name: str, *lines: str) -> str:
    return "\n".join([rf"\begin{{{name}}}", *lines, rf"\end{{{name}}}"])
