"""How `auto` arranges itself, and what it reports of finite and noisy problems."""

import pytest

BBOB = "--problem bbob:8 --dimension 4"


def test_few_evaluations_make_one_search_over_all_the_ranks(skerry):
    (ranks,) = skerry.runs(f"{BBOB} --evaluations 300", ranks=3)
    (alone,) = skerry.runs(f"{BBOB} --evaluations 300 --parallel 3")
    assert (ranks["islands"], ranks["rounds"]) == (1, 100)
    assert ranks["x"] == alone["x"]


def test_many_evaluations_make_an_island_on_each_rank_unless_they_are_precious(skerry):
    assert skerry.runs(f"{BBOB} --evaluations 1e5", ranks=2)[0]["islands"] == 2
    assert skerry.runs(f"{BBOB} --evaluations 1e5 --parallel 2", ranks=2)[0]["islands"] == 1


@pytest.mark.parametrize("flags", ["", "--seed 1", "--parallel 4", "--parallel 4 --seed 1"])
@pytest.mark.parametrize("order", ["", ", ordered = true"])
def test_a_finite_space_is_tried_once(skerry, flags, order):
    (skerry.folder / "f.py").write_text(
        "def objective(word, n):\n    return {'a': 5, 'b': 1, 'c': 3}[word] + (n - 2) ** 2\n")
    (skerry.folder / "start.csv").write_text("word,n\nc,0\n")
    (skerry.folder / "f.toml").write_text(
        'problem = "python:f.py"\n'
        f'variable = [{{ name = "word", choices = ["a", "b", "c"]{order} }},'
        '{ name = "n", lower = 0, upper = 3, integer = true }]\n')
    (run,) = skerry.runs(f"f.toml --start start.csv --evaluations 100 {flags}")
    assert (run["stopped"], run["evaluations"], run["calls"]) == ("exhausted", 12, 12)
    assert run["variables"] == {"word": "b", "n": 2}


def test_a_noisy_answer_is_an_estimate_or_is_marked_as_luck(skerry):
    (skerry.folder / "f.py").write_text(
        "import random\nnoise = random.Random(1)\n"
        "def objective(x):\n    return 10 + sum((v - 1) ** 2 for v in x) + noise.gauss(0, 1)\n")
    flags = "--problem python:f.py --noisy --dimension 3 --lower -5 --upper 5 --evaluations 600"
    (run,) = skerry.runs(f"{flags} --output noisy.h5")
    truth = 10 + sum((v - 1) ** 2 for v in run["x"])
    assert abs(run["best"] - truth) < 3 * run["standard_error"] < 0.9
    assert skerry.json("show noisy.h5")["runs"][0]["standard_error"] == run["standard_error"]
    assert "standard error of" in skerry("show noisy.h5").stdout
    assert "luckiest" in skerry(f"run {flags} --algorithm de").stdout
