"""What an engineer would try on a drifting log, for soft_sensors.py. Every method predicts a row
from the measurements of earlier rows only."""

import numpy as np
from sklearn import cross_decomposition, ensemble, linear_model

PENALTIES = np.logspace(-4, 4, 17)


def frozen_models(inputs):
    yield "ridge", linear_model.RidgeCV(PENALTIES)
    yield "PLS", cross_decomposition.PLSRegression(min(5, inputs))
    yield "boosting", ensemble.HistGradientBoostingRegressor(
        max_iter=300, learning_rate=0.05, random_state=0)


def with_bias(predicted, measured, weight):
    bias, corrected = 0.0, []
    for said, true in zip(predicted, measured):
        corrected.append(said + bias)
        bias += weight * (true - said - bias)
    return np.array(corrected)


def on_window(x, y, first, rows):
    """A ridge that is refitted for every row, with its penalty chosen on the training rows."""
    start = max(0, first - rows)
    penalty = linear_model.RidgeCV(PENALTIES).fit(x[start:first], y[start:first]).alpha_
    predicted = []
    for t in range(first, len(y)):
        a, b = x[max(0, t - rows):t], y[max(0, t - rows):t]
        centred = a - a.mean(0)
        slopes = np.linalg.solve(centred.T @ centred + penalty * np.eye(a.shape[1]), centred.T @ b)
        predicted.append(b.mean() + (x[t] - a.mean(0)) @ slopes)
    return np.array(predicted)


def online_errors(x, y, first):
    """Each method's RMSE on the rows from `first`. The rows are in time order; x may hold NaN."""
    x = np.where(np.isnan(x), np.nanmedian(x[:first], 0), x)
    x = (x - x[:first].mean(0)) / np.maximum(x[:first].std(0), 1e-12)
    predicted = {"last value": y[first - 1:-1]}
    for name, model in frozen_models(x.shape[1]):
        frozen = np.ravel(model.fit(x[:first], y[:first]).predict(x[first:]))
        for weight in (0.1, 0.3, 0.6, 1.0):
            predicted[f"{name}, bias {weight}"] = with_bias(frozen, y[first:], weight)
    for rows in (50, 100, 200, 500):
        predicted[f"ridge on {rows} rows"] = on_window(x, y, first, rows)
    lags = 3
    z = (y - y[:first].mean()) / y[:first].std()
    lagged = np.c_[(x, *(np.roll(z, k) for k in range(1, lags + 1)))]
    for name, model in frozen_models(lagged.shape[1]):
        model.fit(lagged[lags:first], y[lags:first])
        predicted[f"{name}, {lags} lags"] = np.ravel(model.predict(lagged[first:]))
    return {name: np.sqrt(np.mean((said - y[first:]) ** 2)) for name, said in predicted.items()}
