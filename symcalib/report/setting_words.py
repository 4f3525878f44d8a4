"""The words for each surrogate and each target, by its name."""

from typing import NamedTuple

from symcalib.model.setting import ADVERSARIAL, CLASSICAL, MARGIN, STANDARD, SUPREMUM, Setting

BALL = r"\|x' - x\| \le \gamma"


class Words(NamedTuple):
    plain: str
    latex: str


SURROGATE_WORDS = {
    MARGIN.name: Words("used on the margin y·f(x)", r"\phi(y f(x))"),
    SUPREMUM.name: Words("used as the supremum of φ(y·f) over the ball", rf"\sup_{{{BALL}}} \phi(y f(x'))"),
}
TARGET_WORDS = {
    ADVERSARIAL.name: Words(
        "the adversarial 0/1 loss",
        rf"the adversarial 0/1 loss $\sup_{{{BALL}}} \mathbf{{1}}\{{y f(x') \le 0\}}$",
    ),
    STANDARD.name: Words(
        "the ordinary 0/1 loss, with sign(0) = +1",
        r"the standard 0/1 loss, with $\operatorname{sign} 0 = +1$,",
    ),
}


def departures(setting: Setting) -> list[str]:
    """For a caption: how the setting differs from the paper's."""
    surrogate = [] if setting.surrogate == CLASSICAL.surrogate else [setting.surrogate.name]
    return surrogate + ([] if setting.target == CLASSICAL.target else [f"{setting.target.name} target"])
