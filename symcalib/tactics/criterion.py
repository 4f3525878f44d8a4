"""The criterion that turns Definition 2 into comparisons of infima, in words."""

from symcalib.kernel.facts import Facts
from symcalib.model.sentence import joined, say
from symcalib.tactics.rule import Attempt, Move, plain, rule

_THREE_CONDITIONS = (
    "the minimal inner risk must lie strictly below the infimum over the hypotheses that straddle at η = ½, "
    "over those with M̲ ≤ 0 for η > ½, and over those with M̄ ≥ 0 for η < ½."
)


nothing_to_show = plain(
    "nothing-to-show", "The family is symmetric and not regular, so every loss is calibrated."
)
symmetric_criterion = plain(
    "symmetric-criterion",
    f"At each of these norms, {_THREE_CONDITIONS} By symmetry the third follows from the second.",
)
link_criterion = plain("link-criterion", f"At every norm, {_THREE_CONDITIONS}")


@rule
def general_criterion(facts: Facts, attempt: Attempt) -> Move:
    below = "the minimal inner risk must lie strictly below the infimum over the hypotheses with"
    both, positive, negative = _THREE_CONDITIONS, f"{below} M̲ ≤ 0, for η > 0.", f"{below} M̄ ≥ 0, for η < 1."
    if not facts.setting.target.has_straddlers:
        both = f"{below} f(x) < 0 for η > ½, and over those with f(x) ≥ 0 for η < ½."
        positive = negative = "there is nothing to show."
    sentences = {
        (True, True): say(f"Where both signs occur, {both}"),
        (True, False): say(f"Where only the positive sign occurs, {positive}"),
        (False, True): say(f"Where only the negative sign occurs, {negative}"),
    }
    cases = dict.fromkeys((goal.positive, goal.negative) for goal in facts.goals)
    return attempt().saying(joined([sentences[case] for case in cases] or [say("Every loss is calibrated.")]))
