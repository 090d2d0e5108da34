"""Explorers of small factor models."""

from typing import Any

import numpy as np
import sympy

import covary
from covary import plot
from covary.datasets import load_holzinger
from covary.explorers.explorer import Explorer, choice, defaults, points, slider


def _axes(degrees: float) -> np.ndarray:
    """A pair of axes turned anticlockwise, one to a row."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _dashed_axes(ax: Any, degrees: float) -> None:
    for direction in _axes(degrees):
        ends = np.outer([-9, 9], direction)
        ax.plot(*ends.T, "--", lw=1, c=plot.COLOURS["gaussian"], zorder=0)


def loading_arrows(ax: Any, W: np.ndarray, names: Any) -> None:
    """The static picture of the rows of a two-column W."""
    for name, row in zip(names, W, strict=True):
        ax.quiver(*row, angles="xy", scale_units="xy", scale=1, color=plot.COLOURS["imq"])
        ax.annotate(name, row * 1.08, size=9, bbox={"fc": "white", "lw": 0, "pad": 1})
    ax.set(
        xlim=(-1.2, 1.2),
        ylim=(-1.2, 1.2),
        aspect="equal",
        xlabel="factor 1",
        ylabel="factor 2",
    )


def loadings() -> Explorer:
    """Drag the rows of W and change Ψ; the covariance and a scatter of samples follow."""
    controls = [
        points("W", [[0.9, 0.2], [0.6, 0.7], [-0.3, 0.8]], -1.2, 1.2, 0.05),
        *(
            slider(f"psi{d}", f"noise ψ{'₁₂₃'[d]}", 0.2, 0, 1, 0.05, colour="wae")
            for d in range(3)
        ),
    ]

    def figure() -> Any:
        start = defaults(controls)
        W, psi = np.reshape(start["W"], (3, 2)), [start[f"psi{d}"] for d in range(3)]
        alt = "Three rows of W as arrows, and the covariance matrix that their dot products make."
        fig, (left, right) = plot.figure(alt, columns=2)
        loading_arrows(left, W, "123")
        plot.matrix(right, W @ W.T + np.diag(psi), "123", "123")
        left.set_title("rows of W")
        right.set_title("covariance")
        return fig

    return Explorer(
        "loadings",
        "Drag an arrow, or type an entry of W. Rows that point the same way covary, and rows "
        "at a right angle do not. Each ψ changes one diagonal entry of the covariance.",
        controls,
        figure,
        data={"draws": np.random.default_rng(0).normal(size=(200, 4)).round(2)},
    )


def rotation() -> Explorer:
    """Turn the axes of a two-factor fit: the loadings change, and the covariance does not."""
    W = covary.FactorAnalysis(2).fit(load_holzinger().data[:, :6]).standardized_loadings_
    controls = [slider("angle", "angle, °", 0, -90, 90, 5, colour="gaussian")]

    def figure() -> Any:
        alt = "Six rows of W as arrows. After varimax the same fan lies along the two axes."
        fig, axes = plot.figure(alt, columns=2)
        rows = {"unrotated": W, "varimax": covary.varimax(W)[0]}
        for ax, (title, L) in zip(axes, rows.items(), strict=True):
            loading_arrows(ax, L, ["shapes", "", "", "words", "", ""])
            ax.set_title(title)
        _dashed_axes(axes[0], defaults(controls)["angle"])
        _dashed_axes(axes[1], 0)
        return fig

    return Explorer(
        "rotation",
        "Drag the dashed axes round. The arrows stay put, and so does the "
        "covariance; only the loadings change. Can you make the table simple?",
        controls,
        figure,
        data={"W": W},
    )


def units() -> Explorer:
    """Change one variable's units or noise, and compare PCA, PPCA and factor analysis."""
    w = np.array([0.9, 0.7, 0.5])
    noise = (1 - w**2).round(2)
    controls = [
        slider("noise", "noise ψ₃", noise[2], 0.05, 6, 0.25, colour="wae"),
        slider("scale", "y₃ times", 1, 0.1, 100, None),
    ]

    def figure() -> Any:
        fig, axes = plot.figure(
            "Standardised loadings before and after the third variable is multiplied by 10. "
            "Those of PPCA jump to that variable; those of factor analysis do not move.",
            columns=2,
        )
        start = defaults(controls)
        for ax, scale in zip(axes, [start["scale"], 10 * start["scale"]], strict=True):
            unit, psi = [1, 1, scale], [*noise[:2], start["noise"]]
            S = (np.outer(w, w) + np.diag(psi)) * np.outer(unit, unit)
            models = [covary.PPCA(1), covary.FactorAnalysis(1)]
            W = np.hstack([model.fit_covariance(S, 100).loadings_ for model in models])
            plot.matrix(
                ax, W / np.sqrt(S.diagonal())[:, None], "123", ["PPCA", "FA"], limit=1
            )
            ax.set(title=f"y₃ times {scale:g}", ylabel="variable")
        return fig

    return Explorer(
        "units",
        "Add noise to variable 3: factor analysis (FA) lowers its loading, while PCA and PPCA "
        "turn towards it. Then change its units: PCA and PPCA move again, and FA does not.",
        controls,
        figure,
        data={"w": w, "noise": noise[:2]},
    )


def priors() -> Explorer:
    """Turn the axes under a Gaussian or a Laplace prior, and watch the likelihood."""
    Y = (np.random.default_rng(0).laplace(0, 0.5**0.5, (600, 2)) @ _axes(30)).round(2)
    x = sympy.Symbol("x", real=True)
    log_densities = {  # each with variance 1
        "Laplace": -sympy.sqrt(2) * abs(x) - sympy.log(2) / 2,
        "Gaussian": -(x**2 + sympy.log(2 * sympy.pi)) / 2,
    }
    controls = [
        choice("prior", "prior", {name: name for name in log_densities}),
        slider("angle", "angle, °", 0, 0, 90, 5, colour="gaussian"),
    ]

    def figure() -> Any:
        fig, (cloud, scores) = plot.figure(
            "A cloud with four arms. Its likelihood under a Laplace prior peaks where the "
            "axes run along the arms; under a Gaussian prior it is the same at every angle.",
            columns=2,
        )
        start, angles = defaults(controls), range(91)
        cloud.scatter(*Y.T, s=6, lw=0, c=plot.COLOURS["grey"])
        _dashed_axes(cloud, start["angle"])
        cloud.set(
            xlim=(-4, 4), ylim=(-4, 4), xlabel="$y_1$", ylabel="$y_2$", aspect="equal"
        )
        codes = np.array([Y @ _axes(angle).T for angle in angles])
        for name, colour in zip(log_densities, ["other", "ink"], strict=True):
            score = sympy.lambdify(x, log_densities[name])(codes).sum(axis=2).mean(axis=1)
            scores.plot(angles, score, c=plot.COLOURS[colour], label=name)
            if name == start["prior"]:
                scores.plot(start["angle"], score[start["angle"]], "ko")
        scores.set(xlabel="angle, degrees", ylabel="mean log-likelihood")
        scores.legend()
        return fig

    return Explorer(
        "priors",
        "Drag the dashed axes round. The Gaussian prior likes every angle equally. The "
        "Laplace prior likes the one where the axes run along the arms of the cloud.",
        controls,
        figure,
        {name: density.evalf(17) for name, density in log_densities.items()},
        {"Y": Y},
    )
