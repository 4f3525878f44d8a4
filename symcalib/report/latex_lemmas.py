"""The project's own lemmas as a referee reads them. docs/lemmas.md has the same statements and proofs."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from symcalib.report.notation import escape_latex


class Lemma(NamedTuple):
    statement: str
    proof: str
    needs: tuple[str, ...] = ()


_NOTATION = r"""In these lemmas the input has norm $t$. A hypothesis is \emph{low} if
$\underline{M} \le 0$, \emph{high} if $\overline{M} \ge 0$, \emph{positive} if it is not low, and
\emph{negative} if it is not high. Its surrogate losses for $y = +1$ and $y = -1$ are $L_+$ and $L_-$, and
$S = L_+ + L_-$. Its \emph{ends} $(l, r)$ are $(\underline{M}, \overline{M})$ if the loss is
supremum-based, and $(f(x), f(x))$ if it is margin-based."""

LEMMAS = {
    "lemma-one-variable": Lemma(
        r"""As $w$ runs over the unit sphere of the dual norm, $s = w \cdot x$ takes exactly the values in
$[-t, t]$. As $x'$ runs over the ball around $x$, $w \cdot x'$ takes exactly those in
$[s - \gamma, s + \gamma]$.""",
        r"""H\"older's inequality gives both ranges, and their ends are attained. The values in between
occur because the ball is connected, and so is the sphere in dimension 2 or more.""",
    ),
    "lemma-ball-bounds": Lemma(
        r"""If $f(x) = h(w \cdot x)$ and $h$ is continuous, then $\underline{M}$ and $\overline{M}$ are
the least and the greatest value of $h$ on $[s - \gamma, s + \gamma]$, and $f$ takes every value between
them on the ball.""",
        r"""By Lemma (one variable), the values of $f$ on the ball are the image of that interval.""",
        ("lemma-one-variable",),
    ),
    "lemma-ends-of-the-ball": Lemma(
        r"""Let $\underline{M}$ and $\overline{M}$ be attained, and let $m$ be the supremum of $l$ and
$-r$ in $\mathcal{H}$. If $\phi$ does not increase on the margins up to $m$, and is at most $\phi(m)$ on
those beyond it, then $L_+ = \phi(l)$ and $L_- = \phi(-r)$.""",
        r"""For a margin-based loss this is the definition. Otherwise the least margin on the ball is
$\underline{M}$ for $y = +1$ and $-\overline{M}$ for $y = -1$. It is at most $m$, so $\phi$ is greatest
there.""",
    ),
    "lemma-one-neuron": Lemma(
        r"""Let $K$ be the product of the two bounds on a network's weights. Over each kind of hypothesis,
networks have the same infimum of a margin-based inner risk as the functions $K \, w \cdot x$ with
$\|w\| = 1$, and the same infimum of a supremum-based one as the pairs
$(\underline{M}, \overline{M}) = (ct - \gamma|c|, ct + \gamma|c|)$ with $|c| \le K$.""",
        r"""A network is $K$-Lipschitz, positively homogeneous, and $0$ at $0$. If $t \le \gamma$, the
ball contains $0$ and every hypothesis straddles, in all three families. Let $t > \gamma$.

A margin-based loss sees only $f(x)$, and $|f(x)| \le Kt$. A low network is at most $0$ somewhere on the
ball, so $f(x) \le K\gamma$; likewise a high one has $f(x) \ge -K\gamma$. These are the ranges of
$K \, w \cdot x$. A neuron $\pm K \max\{0, w \cdot x\}$ attains each value in them, and straddles whenever
$|f(x)| \le K\gamma$.

A supremum-based loss can only grow when $[\underline{M}, \overline{M}]$ does. The interval of a straddler
contains that of $c = 0$. A positive network has $c = f(x)/t$ in $(0, K]$, and as the ball contains
$(1 \pm \gamma/t)x$, its interval contains $[c(t - \gamma), c(t + \gamma)]$, which is that of the neuron
aligned with $x$. Negative networks are the mirror images of positive ones.""",
    ),
    "lemma-all-functions": Lemma(
        r"""Among all measurable functions, each hypothesis is matched or beaten, for both labels, by one
of its own kind that is constant on the ball or takes one value of each sign there. For a supremum-based
loss with $\phi$ non-increasing, constants suffice.""",
        r"""Here low means that $f \le 0$ somewhere on the ball, and high that $f \ge 0$ somewhere. A
margin-based loss sees only $f(x)$. The constant $f(x)$ shares it, and so does a function that is $-f(x)$
at one other point of the ball, which straddles. A supremum is no larger over fewer values, so a positive
or negative function is beaten by any one of its values, and a straddler by two of them, $u \le 0 \le v$.
If $\phi$ does not increase, that straddler has $L_+ \ge \phi(0)$ and $L_- \ge \phi(0)$, and the constant
$0$ attains both.""",
    ),
    "lemma-narrowest-ball": Lemma(
        r"""For a supremum-based loss and continuous hypotheses, the infimum of the inner risk over one
kind of hypothesis may be taken over those that have, for their $\underline{M}$, the least $\overline{M}$
of that kind, provided that this is always attained.""",
        r"""With $\underline{M}$ fixed, $L_+$ and $L_-$ are suprema over intervals that grow with
$\overline{M}$.""",
    ),
    "lemma-general-criterion": Lemma(
        r"""A loss is calibrated at $x$ if and only if, for each $\eta$, the infimum of the inner risk
over the bad hypotheses exceeds its infimum over $\mathcal{H}$. If there are both positive and negative
hypotheses, the bad ones are the straddlers for $\eta = \frac12$, the low ones for $\eta > \frac12$, and
the high ones for $\eta < \frac12$. If there are only positive ones, the low ones are bad for $\eta > 0$;
if only negative ones, the high ones are bad for $\eta < 1$. No others are bad. For the standard 0/1 loss,
read $f(x) < 0$ for low and $f(x) \ge 0$ for high; then only the first case has bad hypotheses, and only
for $\eta \ne \frac12$.""",
        r"""The inner risk of the target is $1 - \eta$ for a positive hypothesis, $\eta$ for a negative
one, and $1$ for a straddler. The bad hypotheses are those above the least of the values that occur. As
there are at most three values, the hypotheses whose excess is at least $\epsilon$ are the bad ones for
all small $\epsilon$, and some of them for larger $\epsilon$. Calibration asks for a positive excess of
the surrogate on each of these sets (AMMZ, Proposition~5).""",
    ),
    "lemma-balance": Lemma(
        r"""Let there be positive and negative hypotheses, and let $L_+ = \phi(l)$ and $L_- = \phi(-r)$
with $\phi$ non-increasing. Suppose that for every high $f$ and low $f'$ some straddler $g$ lies between
them, in that $r(g) \le r(f)$ and $l(g) \ge \min\{l(f'), l(f)\}$; and suppose the mirror image of this.
Then the loss is calibrated at $x$ if and only if
\[ \inf_{\text{straddlers}} S > \inf_{\text{low}} S = \inf_{\text{high}} S. \]""",
        r"""The inner risk is $(1 - \eta)S + (2\eta - 1)L_+$. Let $m$ be the infimum of $S$ over
$\mathcal{H}$.

Let the loss be calibrated. At $\eta = \frac12$, Lemma (general criterion) says that the straddlers stay
above $m$. Suppose that all high hypotheses do. As $L_+$ is bounded below, a negative hypothesis with $S$
close to $m$ beats them all for $\eta$ just above $\frac12$, against the same lemma. The low ones are the
mirror image.

Conversely, let the straddlers stay above $m + 2d$ with $d > 0$, and let $\eta > \frac12$. Take
$\delta < d$ and a high $f$ with $S(f) < m + \delta$. No straddler has both $L_+$ and $L_-$ at most those
of $f$. So for each low $f'$ some straddler $g$ has $L_-(g) \le L_-(f)$ and $L_+(g) \le L_+(f')$, whence
$L_+(f') - L_+(f) \ge S(g) - S(f) > d$. The inner risk of $f'$ thus exceeds that of $f$ by at least
$(2\eta - 1)d - \delta$, which is positive for small $\delta$. The case $\eta < \frac12$ is the mirror
image.""",
        ("lemma-general-criterion", "lemma-ends-of-the-ball"),
    ),
    "lemma-even-part": Lemma(
        r"""If $\mathcal{H}$ is symmetric and the hypotheses of Lemma (balance) hold, then the loss is
calibrated at $x$ if and only if the infimum of $S$ over the straddlers exceeds its infimum over
$\mathcal{H}$. Both may be taken over the hypotheses with $l + r \ge 0$.""",
        r"""Mirroring a hypothesis swaps low with high and $L_+$ with $L_-$, and changes the sign of
$l + r$. It keeps $S$, so the last two infima of Lemma (balance) are equal.""",
        ("lemma-balance",),
    ),
    "lemma-centre": Lemma(
        r"""Let there be positive and negative hypotheses, and let $\phi(u) + \phi(-u)$ be least at $u = 0$.
Suppose that some hypothesis has the ends $(-k, k)$, that none has $r - l < 2k$, and that $k = 0$ or $\phi$
is convex. Then the loss is not calibrated at $x$. A margin-based loss always has such a hypothesis,
with $k = 0$, if $f(x)$ depends continuously on $w$ and the other weights.""",
        r"""That hypothesis straddles, so by Lemma (general criterion) it is enough that its $S$ is least.
Every hypothesis has $S \ge \phi(f(x)) + \phi(-f(x)) \ge 2\phi(0)$, which settles $k = 0$. Otherwise let
$m(c)$ be the supremum of $\phi$ on $[c - k, c + k]$, a convex function of $c$. If $[l, r]$ has the centre
$c$, it contains that interval, so $S \ge m(c) + m(-c) \ge 2m(0)$. Lastly, the values $f(x)$ of such a
family form an interval, and it holds numbers of both signs.""",
        ("lemma-general-criterion",),
    ),
    "lemma-slopes-at-zero": Lemma(
        r"""Take a supremum-based loss on networks, with $\phi$ continuous at $0$ and finite slopes $p_-$
on the left of $0$ and $p_+$ on the right. \textup{(1)}~If $p_- < 0$ and $\phi$ does not increase left of
$0$, it is not calibrated. \textup{(2)}~Let $\phi$ never increase, and $p_- = 0$. It is not
calibrated if $\phi$ is constant just right of $0$. Otherwise it is, provided that $p_+ < 0$ or that $\phi$
is constant just left of $0$.""",
        r"""Let $t > \gamma$ and $q = (t - \gamma)/(t + \gamma)$. By Lemma (one neuron) only the ends
$(qa, a)$ matter, with $0 \le a \le K(t + \gamma) \le 2K$, and their mirror images. The best straddler has
$a = 0$ and $S = 2\phi(0)$. Each has $S \ge \phi(qa) + \phi(-a)$, with equality if $\phi$ never increases.

(1)~There are $k > 0$ and $C$ with $\phi(-a) \ge \phi(0) + ka$ for $0 \le a \le 2K$, and
$\phi(u) \ge \phi(0) - Cu$ for small $u \ge 0$. For $t$ so near $\gamma$ that $Cq \le k$ and $qa$ is small,
no hypothesis has $S < 2\phi(0)$, so the criterion fails at $\eta = \frac12$.

(2)~If $p_+ < 0$, then $S - 2\phi(0) = p_+ qa + o(a)$, which is negative for small $a$ at every
$t > \gamma$, and Lemma (even part) applies. So it does if $\phi(-a) = \phi(0) > \phi(qa)$ for some $a$.
If $\phi$ is constant just right of $0$, then
$\phi(qa) = \phi(0)$ for $t$ near $\gamma$, and $S \ge 2\phi(0)$.""",
        ("lemma-one-neuron", "lemma-even-part"),
    ),
    "lemma-additive-bias": Lemma(
        r"""Let $f = g + b$, where $g$ depends continuously on $s = w \cdot x$ and the other weights, and $b$
ranges over an interval. \textup{(1)}~The values $f(x)$ of each kind of hypothesis fill an interval, if
every $[\underline{M}, \overline{M}]$ can be shifted by a bias until it straddles, or if $g$ is a monotone
function of $s$ alone. \textup{(2)}~Let $g$ depend on $s$ alone, and let the width
$\overline{M} - \underline{M}$ be monotone on each side of $s = 0$. Then each
$[\underline{M}, \overline{M}]$ contains that of a hypothesis of the same kind that has $b$ at an end of its
range, or $s$ where the width has a local minimum on $[-t, t]$.""",
        r"""(1)~With $s$ and the other weights fixed, the biases that give a kind form a closed interval
whose ends move continuously. Under the first hypothesis it is never empty. Under the second it is not
empty on an interval of $s$, because $\underline{M}$ and $\overline{M}$ are monotone in $s$. So the
hypotheses of that kind form a connected set.

(2)~Move $s$ in a direction in which the width does not grow, and let $b$ follow so that $\underline{M}$
stays fixed. If the hypothesis straddles and $\overline{M}$ comes down to $0$, hold $\overline{M}$ there in
place of $\underline{M}$. The interval only shrinks, and the kind stays the same, until $s$ reaches a local
minimum or $b$ an end.""",
        ("lemma-ball-bounds", "lemma-narrowest-ball"),
    ),
    "lemma-candidates": Lemma(
        r"""Let a function be differentiable on an interval, apart from finitely many breakpoints. Its
infimum is the least of its values and one-sided limits at the ends, the breakpoints and the stationary
points.""",
        r"""Between two neighbouring such points the derivative keeps its sign, so the function approaches
its infimum at one of the two.""",
    ),
}


def citation(name: str) -> str:
    """How a proof refers to the statement with this id."""
    kind, _, rest = name.partition("-")
    if re.fullmatch(r"[0-9.]+", rest):
        return f"AMMZ, {kind.capitalize()}~{rest}"
    cited = escape_latex(f"{kind.capitalize()} ({rest.replace('-', ' ')})")
    return cited if name in LEMMAS else f"{cited} of the symcalib manual"


def lemmas_latex(names: Iterable[str]) -> str:
    """Those of the statements that are the project's own, and what they need, each with its proof."""
    wanted = set(names)
    for name in reversed(LEMMAS):  # a lemma stands after those that it needs
        wanted |= set(LEMMAS[name].needs if name in wanted else ())
    stated = [
        rf"\medbreak\noindent\textbf{{{citation(name)}.}} {{\itshape {lemma.statement}\par}}"
        f"\n\\begin{{proof}}\n{lemma.proof}\n\\end{{proof}}"
        for name, lemma in LEMMAS.items()
        if name in wanted
    ]
    heading = "% From here on: the lemmas, which a paper needs only once.\n"
    heading += rf"\bigbreak\noindent\textbf{{The lemmas used.}} {_NOTATION}"
    return "\n\n".join([heading, *stated]) if stated else ""
