import re
import subprocess
import sys
import tempfile
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure

from ncdbench import results
from ncdbench.runs.scores.cost_plot import best_trade_offs
from ncdbench.tasks.distance.result import Matrix
from ncdbench.tasks.robustness.plots import Ladder, ladders

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def svg(result, plot=None):
    with tempfile.TemporaryDirectory() as folder:
        result.save(path := Path(folder, "plot.svg"), plot)
        return path.read_text(encoding="utf-8")


def drawn_text(result, plot=None):
    """matplotlib's SVG has each piece of text in a comment beside its outlines."""
    return "\n".join(re.findall("<!-- (.*?) -->", svg(result, plot)))


@pytest.mark.parametrize(("name", "start"), [("a.PNG", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.pdf", b"%PDF")])
def test_each_picture_format(build, tmp_path, name, start):
    build["retrieval"]().save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize("name", ["screen", "normality", "distance", "signature", "robustness", "retrieval"])
def test_names_are_drawn_as_they_are(hostile, name):
    result = hostile(name, ["$x^$.png", "_a.png", "猫\x1b.png"])
    result.failures = []
    text = drawn_text(result)
    assert "$x^$.png" in text and "_a.png" in text and r"\u732b\x1b.png" in text


def test_a_file_has_every_plot_unless_one_is_named(build):
    result = build["robustness"]()
    shown = {plot: drawn_text(result, plot) for plot in (None, "strength", "cost")}
    assert [plot for plot, text in shown.items() if "against attack strength" in text] == [None, "strength"]
    assert [plot for plot, text in shown.items() if "against CPU time" in text] == [None, "cost"]
    assert "crop:fraction=0.15+jpeg:quality=20" in shown["strength"] and "equalize" in shown["strength"]


def test_a_run_stopped_at_once_has_a_picture_that_says_so():
    text = drawn_text(results.RobustnessResult(["equalize"], 2, 0, complete=False))
    assert "Nothing to plot" in text and "Incomplete" in text


def test_the_users_settings_neither_matter_nor_change(build):
    result = build["retrieval"]()
    expected = svg(result)
    with matplotlib.rc_context({"text.usetex": True, "font.size": 30}):
        before = matplotlib.rcParams.copy()
        assert svg(result) == expected
        assert dict.__eq__(matplotlib.rcParams, before)


def test_pyplot_is_never_loaded(photos):
    script = (
        f"import sys, ncdbench; ncdbench.distance({str(photos)!r}, baseline='l1').save({f'{photos}.png'!r});"
        "print('matplotlib.pyplot' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "False\n"


def test_the_heat_map_puts_near_images_together_despite_a_failed_pair():
    values = [[0, 0.9, 0.1, 0.9], [0.9, 0, None, 0.2], [0.1, 0.9, 0, 0.9], [0.9, 0.2, 0.9, 0]]
    result = results.DistanceResult(
        ["cat", "dog", "kitten", "puppy"], "ncd", [Matrix("m", "c", "t", np.array(values, float))]
    )
    (chart,) = result.charts()
    figure = Figure().subfigures()
    chart.draw(figure)
    heat = figure.axes[1]
    assert [label.get_text() for label in heat.get_yticklabels()] == [
        "cat (1)",
        "kitten (3)",
        "dog (2)",
        "puppy (4)",
    ]
    assert list(heat.images[0].get_array()[0]) == [0, 0.1, 0.9, 0.9]


def test_the_best_trade_offs_are_those_that_nothing_beats():
    assert best_trade_offs([(10, 90), (1, 50), (1, 70), (5, 70), (20, 80), (99, 91)]) == [
        (1, 70),
        (10, 90),
        (99, 91),
    ]


def test_attacks_form_a_ladder_only_if_one_number_tells_them_apart():
    attacks = ["jpeg:quality=80", "jpeg:quality=9", "equalize", "mean:size=3", "jpeg:quality=5+mean:size=3"]
    attacks += ["flip:axis=x", "flip:axis=y", "crop:a=1,b=1", "crop:a=2,b=2"]
    (ladder,) = ladders(attacks)
    assert ladder == Ladder("jpeg", "quality", {"jpeg:quality=9": 9, "jpeg:quality=80": 80})
    assert list(ladder.rungs.values()) == [9, 80]
