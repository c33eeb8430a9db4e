"""Draws docs/coverage.svg: coverage and width beside the Wald and Korn–Graubard intervals, by simulation."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.ticker import PercentFormatter
from measure import print_table
from scipy import stats

from reviewplan import exact_interval

FIGURE = Path(__file__).parents[1] / "docs" / "coverage.svg"
SIZES = np.array([14_000, 4_000, 1_600, 400])
SAMPLED = np.array([150, 150, 100, 100])
SAMPLES = 20_000
CONFIDENCE = 0.95
TAIL = (1 - CONFIDENCE) / 2
RATES = np.geomspace(0.003, 0.1, 24)
FAILURES_BY_STRATUM = {
    "Every stratum fails alike": [0.7, 0.2, 0.08, 0.02],
    "The small strata fail most": [0.25, 0.1, 0.45, 0.2],
    "Only the large stratum fails": [1, 0, 0, 0],
}


def exact(hits: np.ndarray) -> np.ndarray:
    outcomes, places = np.unique(hits, axis=0, return_inverse=True)
    bounds = np.empty((len(outcomes), 2))
    # Outcomes with the same estimate share most of their work, if they come together.
    for row in np.argsort(outcomes @ (SIZES / SAMPLED)):
        interval = exact_interval(SIZES, SAMPLED, outcomes[row], CONFIDENCE)
        bounds[row] = interval.lower, interval.upper
    return bounds[places].T


def estimate_and_variance(hits: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    rates, shares = hits / SAMPLED, SIZES / SIZES.sum()
    return rates @ shares, rates * (1 - rates) @ (shares**2 * (1 - SAMPLED / SIZES) / (SAMPLED - 1))


def wald(hits: np.ndarray) -> np.ndarray:
    estimate, variance = estimate_and_variance(hits)
    return np.clip(estimate + np.outer([-1, 1], stats.norm.isf(TAIL) * np.sqrt(variance)), 0, 1)


def korn_graubard(hits: np.ndarray) -> np.ndarray:
    """Clopper–Pearson at the effective sample size, capped at the real one as the svy package does."""
    estimate, variance = estimate_and_variance(hits)
    total = SAMPLED.sum()
    size = np.divide(
        estimate * (1 - estimate), variance, out=np.full(len(hits), float(total)), where=variance > 0
    )
    size *= (stats.t.isf(TAIL, total - 1) / stats.t.isf(TAIL, total - len(SIZES))) ** 2
    size = np.minimum(size, total)
    count = size * estimate
    lower = np.nan_to_num(stats.beta.ppf(TAIL, count, size - count + 1))
    return np.array([lower, stats.beta.isf(TAIL, count + 1, size - count)])


METHODS = {
    "reviewplan": (exact, {"color": "#0b62a4", "linewidth": 2.2}),
    "Korn–Graubard": (korn_graubard, {"color": "#c8570a", "linestyle": "--"}),
    "Wald": (wald, {"color": "#666666", "linestyle": ":"}),
}


def main() -> None:
    splits = np.array(list(FAILURES_BY_STRATUM.values()))[:, None, :]
    failures = np.rint(splits * RATES[:, None] * SIZES.sum()).astype(int)[:, :, None, :]
    truth = failures.sum(axis=-1) / SIZES.sum()
    shape = (len(splits), len(RATES), SAMPLES)
    hits = np.random.default_rng(0).hypergeometric(failures, SIZES - failures, SAMPLED, (*shape, len(SIZES)))

    plt.rcParams.update({"svg.hashsalt": "coverage", "svg.fonttype": "none", "font.size": 10})
    figure, (above, below) = plt.subplots(
        2, 3, figsize=(9.5, 5.6), sharex=True, sharey="row", layout="constrained"
    )
    rows = []
    for name, (method, style) in METHODS.items():
        lower, upper = method(hits.reshape(-1, len(SIZES))).reshape(2, *shape)
        coverage, half_width = (
            ((lower <= truth) & (truth <= upper)).mean(axis=-1),
            (upper - lower).mean(axis=-1) * 50,
        )
        for column in range(len(splits)):
            above[column].plot(RATES, coverage[column], label=name, **style)
            below[column].plot(RATES, half_width[column], **style)
        near_five = np.abs(RATES - 0.05).argmin()
        rows.append(
            [
                name,
                *(f"{c.min():.1%}" for c in coverage),
                f"±{half_width[0, near_five]:.2f} at {RATES[near_five]:.1%}",
            ]
        )

    for top, bottom, title in zip(above, below, FAILURES_BY_STRATUM, strict=True):
        top.axhline(CONFIDENCE, color="black", linewidth=0.7)
        top.set(title=title, yticks=[0.4, 0.6, 0.8, CONFIDENCE, 1])
        top.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        bottom.set(xscale="log", xlabel="True failure rate", ylim=(0, None))
        bottom.set_xticks([0.003, 0.01, 0.03, 0.1], ["0.3%", "1%", "3%", "10%"])
        for axes in (top, bottom):
            axes.spines[["top", "right"]].set_visible(False)
    above[0].set_ylabel("Intervals that hold the true rate")
    below[0].set_ylabel("Mean half-width, in points")
    above[0].legend(frameon=False, loc="lower right")
    figure.savefig(FIGURE, metadata={"Date": None, "Creator": None})
    print_table(["Lowest coverage", *FAILURES_BY_STRATUM, "Half-width"], rows)


if __name__ == "__main__":
    main()
