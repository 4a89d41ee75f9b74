import re
from html import unescape

import numpy as np
import pytest

from irbidaf.report import accuracy, charts
from irbidaf.report.internals import activations
from irbidaf.text.examples import Example, Gold
from tests.support import PASSAGE, outcome_of


def rows(markup):
    found = (re.findall("<td>(.*?)</td>", row) for row in markup.split("<tr>"))
    return [list(map(unescape, cells)) for cells in found if cells]


@pytest.mark.parametrize(
    ("golds", "answer", "kind"),
    [
        (["Edith Halton"], "Halton", "boundary"),
        (["Corby", "Edith Halton"], "by Edith", "boundary"),
        (["Edith Halton"], "Corby", "wrong place"),
        (["Edith Halton"], "designed by ", "wrong place"),
        (["in Corby"], "in 1861", "wrong place"),
        (["Edith Halton"], "", "no answer"),
        ([], "Corby", "no answer"),
    ],
)
def test_the_kind_of_mistake(golds, answer, kind):
    outcome = outcome_of(Example(0, "Who?", (PASSAGE,), tuple(map(Gold, golds))), answer)
    assert (outcome.exact, outcome.kind) == (0, kind)


@pytest.mark.parametrize(
    ("question", "word"),
    [
        ("To whom was it sold, and when?", "who"),
        ("HOW MANY floors has it?", "how many"),
        ("However did it open?", "other"),
        ("The whole mill is in what town?", "what"),
    ],
)
def test_the_question_word(question, word):
    assert outcome_of(Example(0, question, (PASSAGE,), ()), "").question_word == word


def test_accuracy_and_calibration_are_those_worked_out_by_hand():
    who = Example(0, "Who?", (PASSAGE,), (Gold("Edith Halton"),))
    when = Example(1, "When?", (PASSAGE + " Rain." * 36,), (Gold("1861"),))
    outcomes = [
        outcome_of(who, "Edith Halton", score=0.95),
        outcome_of(who, "Halton", score=0.95),
        outcome_of(when, "Corby", score=0.3),
    ]
    assert re.findall("<b>(.*?)</b>", accuracy.headline(outcomes)) == ["3", "33.3", "55.6"]
    both, alone = ["2", "50.0", "83.3"], ["1", "0.0", "0.0"]
    assert rows(accuracy.breakdowns(outcomes)) == [
        ["who", *both],
        ["when", *alone],
        ["1", *alone],
        ["2", *both],
        ["0 to 50", *both],
        ["51 to 100", *alone],
    ]
    reliability = accuracy.reliability(outcomes)
    assert "is 0.400." in reliability  # (|1.9 - 1| + |0.3 - 0|) / 3
    assert re.findall("<title>model: (.*?)<", reliability) == ["0 at 0.3", "0.5 at 0.95"]


@pytest.mark.parametrize("values", [[0], [7, 7], [0, 29, 30, 1000], [0.5], [-2.5, 0.0, 1e-9]])
def test_a_histogram_holds_every_value(values):
    shares = re.findall(r": ([\d.e+]+)%</title>", charts.histogram("", values, ""))
    assert sum(map(float, shares)) == pytest.approx(100, abs=2)


def test_a_unit_is_dead_only_if_it_never_changes():
    windows = [np.array([[0, 0, 1, 2], [0, 0, 1, 2.0]]), np.array([[0, 3, 1, 1.0]])]
    ((name, units, dead, _),) = rows(activations({"layer": window} for window in windows))
    assert (name, units, dead) == ("layer", "4", "50.0%")
