"""What is loaded from a model file, and what its report claims."""

import numpy as np
import pytest

from skerry_analysis import load
from skerry_analysis.document import number
from skerry_analysis.report import build_pages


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
