"""What is loaded from a model file, and what its report claims."""

import numpy as np
import pandas as pd
import pytest

from skerry_analysis import load
from skerry_analysis.document import number
from skerry_analysis.report import build_pages
from support.program import ROOT


def test_predictions_give_the_recorded_errors(model):
    fitted = load(model)
    errors = fitted.errors.query("role == 'model'").set_index("part")["rmse"]
    assert errors.index.tolist() == ["train", "validation", "test"]
    for part, rows in fitted.predictions.groupby("part"):
        assert np.sqrt(((rows["measured"] - rows["predicted"])**2).mean()) == pytest.approx(
            errors[part])
    assert fitted.importance["input"].tolist() == ["flow $1 <b>", "idle"]
    assert f"{number(errors['test'])} on 40 test rows, against" in build_pages([model])[0].finding


def test_without_test_rows_it_leads_with_validation_and_admits_a_useless_model(make, plant):
    useless = make("useless", "fit --target idle --model elm --fitness training --evaluations 200",
                   plant / "train.csv")
    assert "validation rows, no better than the mean" in build_pages([useless])[0].finding


def test_with_lags_the_previous_value_is_a_baseline(make, plant):
    lagged = make("lagged", "fit --target NOx --lags 1", plant / "train.csv")
    errors = build_pages([lagged])[0].sections[1].tables[0]
    assert "previous value" in [row[1].value for row in errors.rows]


def charts_of(path):
    return {chart.name: chart for part in build_pages([path])[0].sections for chart in part.charts}


def test_a_log_is_drawn_against_time_and_its_inputs_as_curves(make, tmp_path):
    random = np.random.default_rng(1)
    log = pd.DataFrame({"time": pd.date_range("2024-03-01", periods=200, freq="H"),
                        "flow": random.random(200), "coal": random.choice(["peat", "hard"], 200)})
    log["NOx"] = 5 * log["flow"] + 2 * (log["coal"] == "peat") + random.normal(0, 0.01, 200)
    log[::-1].to_csv(tmp_path / "log.csv", index=False)
    charts = charts_of(make("log", "fit --target NOx --model ridge", tmp_path / "log.csv"))

    lines = {line.get_label(): line for line in charts["validation-time"].draw().axes[0].lines}
    assert set(lines) == {"measured", "predicted", "adapted"}
    assert list(lines["measured"].get_xdata()) == list(log["time"].values[80:])
    assert lines["measured"].get_ydata() == pytest.approx(log["NOx"][80:])
    flow, coal = (charts[f"effect-{place}"].draw().axes[0] for place in (1, 2))
    assert np.polyfit(*flow.lines[0].get_data(), 1)[0] == pytest.approx(5, abs=0.02)
    levels = dict(zip((tick.get_text() for tick in coal.get_xticklabels()),
                      coal.lines[0].get_ydata()))
    assert levels["peat"] - levels["hard"] == pytest.approx(2, abs=0.02)


def test_a_model_of_the_first_format_is_reported():
    assert "validation-predicted" in charts_of(ROOT / "tests/fixtures/format-1/lagged-model.h5")
