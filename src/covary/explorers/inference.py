"""Explorers of kernels at work: MMD and Gaussian processes."""

from collections.abc import Callable
from statistics import NormalDist
from typing import Any

import numpy as np
import sympy

from covary import plot
from covary.explorers.explorer import Explorer, choice, defaults, points, slider
from covary.explorers.formulas import converted, pairwise, x
from covary.kernels.gp import gp_posterior
from covary.kernels.kernel import kernel
from covary.kernels.mmd import mmd2


def mmd() -> Explorer:
    """Drag one point of a sample, and see MMD² and the pull on it under two kernels."""
    target = np.round([NormalDist().inv_cdf((i + 0.5) / 8) for i in range(8)], 2)
    others, half = target[:-1], sympy.Symbol("half", positive=True)
    per_half = float((2 * np.log(2)) ** -0.5)
    kernels = {
        "gaussian": pairwise("gaussian", length=half * per_half, sigma=1),
        "wae": pairwise("wae", C=half**2),
    }
    controls = [
        points("point", [4], -10, 10, 0.1, label="the point at", fields={"position": 0}),
        slider("half", "half-width", 1.4, 0.5, 3, 0.1),
    ]

    def figure() -> Any:
        fig, ax = plot.figure(
            "MMD squared against the position of one point. It goes flat sooner under the "
            "Gaussian kernel than under the WAE kernel."
        )
        start = defaults(controls)
        at = [*np.linspace(-10, 10, 101), *start["point"]]
        both = {
            "Gaussian": kernel("gaussian", length=start["half"] * per_half),
            "WAE": kernel("wae", C=start["half"] ** 2),
        }
        for name, k in both.items():
            values = [mmd2([*others, z], target, k, unbiased=False) for z in at]
            ax.plot(at[:-1], values[:-1], c=plot.COLOURS[name.lower()], label=name)
            ax.plot(at[-1], values[-1], "o", c=plot.COLOURS[name.lower()])
        ax.set(xlabel="position of the point", ylabel="MMD²")
        ax.legend()
        return fig

    return Explorer(
        "mmd",
        "Drag the ringed point away from the rest. Under the Gaussian kernel, MMD² soon stops "
        "changing, and nothing pulls the point back.",
        controls,
        figure,
        kernels | {f"{name}Slope": sympy.diff(k, x) for name, k in kernels.items()},
        {"target": target, "others": others},
    )


def conditioning() -> Explorer:
    """Observe one of two correlated Gaussian values, and see what is left of the other."""
    controls = [
        slider("seen", "observed f₁", 1, -3, 3, 0.1),
        slider("rho", "correlation ρ", 0.8, -0.98, 0.98, 0.05),
    ]

    def figure() -> Any:
        fig, ax = plot.figure(
            "The density of the second value is wide and centred on zero at first, and narrow "
            "and shifted once the first value is seen."
        )
        at, (seen, rho) = np.linspace(-4, 4, 200), defaults(controls).values()
        before, after = NormalDist(), NormalDist(rho * seen, np.sqrt(1 - rho**2))
        ax.plot(
            at, [before.pdf(f) for f in at], "--", c=plot.COLOURS["grey"], label="before"
        )
        label = rf"after seeing $f_1 = {seen:g}$, with $\rho = {rho:g}$"
        ax.plot(at, [after.pdf(f) for f in at], label=label)
        ax.set(xlabel="$f_2$", ylabel="density")
        ax.legend()
        return fig

    return Explorer(
        "conditioning",
        "Drag the dashed line, then move the correlation. The further ρ is from 0, either "
        "way, the more one value tells you about the other.",
        controls,
        figure,
    )


def _process_kernels(make: Callable[..., Any], length: Any) -> dict[str, Any]:
    """The menu of kernels: as formulas if ``make`` is ``pairwise``, or else as kernels."""
    line = make("linear", c=0, sigma=0.3 / length, sigma_b=0.8)
    waves = make("periodic", length=length, period=3, sigma=1)
    return {
        "Gaussian": make("gaussian", length=length, sigma=1),
        "IMQ": make("rational_quadratic", length=length, alpha=sympy.S.Half),
        "linear": line,
        "periodic": waves,
        "linear + periodic": line + waves,
        "linear × periodic": line * waves,
    }


def gaussian_process() -> Explorer:
    """Click to add observations, and watch a Gaussian process's posterior."""
    kernels = _process_kernels(pairwise, sympy.Symbol("length", real=True))
    colours = {"Gaussian": "gaussian", "IMQ": "imq"}
    three = [[-3, -1], [-1, 0.5], [1.5, 1]]
    controls = [
        choice("kernel", "kernel", {name: name for name in kernels}),
        slider("length", "length ℓ", 1, 0.2, 5, None),
        slider("noise", "noise", 0.1, 0.01, 1, None),
        points("seen", three, -5, 5, 0.1, lengths=list(range(0, 61, 2))),
        points("ring", [3, 0], -5, 5, 0.1, label="ring at x, f", fields={"x": 0, "f": 1}),
    ]

    def figure() -> Any:
        fig, ax = plot.figure(
            "A posterior mean through three points, in a band that pinches at each."
        )
        start, at = defaults(controls), np.linspace(-5, 5, 200)
        seen = np.reshape(start["seen"], (-1, 2))
        k = _process_kernels(kernel, start["length"])[start["kernel"]]
        mean, C = gp_posterior(k, seen[:, 0], seen[:, 1], at, noise=start["noise"])
        sd = np.sqrt(C.diagonal())
        colour = plot.COLOURS[colours.get(start["kernel"], "other")]
        ax.fill_between(at, mean - 2 * sd, mean + 2 * sd, alpha=0.2, fc=colour)
        ax.plot(at, mean, c=colour)
        ax.plot(*seen.T, "o", c=plot.COLOURS["ink"])
        ax.set(xlabel="$x$", ylabel="$f(x)$")
        return fig

    return Explorer(
        "gaussian-process",
        "Click or tap to add an observation. Drag one to move it, or tap it to remove it. By "
        "keyboard, move the ring and press Enter. The plot keeps the last 30.",
        controls,
        figure,
        kernels,
        {"colours": colours},
    )


def porting() -> Explorer:
    """One fit in scikit-learn's convention, and in another with the number converted or copied."""
    targets = {
        "sklearn.rbf_kernel": "gamma",
        "scipy.gaussian": "epsilon",
        "scipy.Rbf.gaussian": "epsilon",
    }
    at = np.linspace(-4, 4, 7)
    value = sympy.Symbol("value", positive=True)
    formulas = {"source": pairwise("sklearn.RBF")}
    for name, key in targets.items():
        formulas[name] = pairwise(name, **{key: value})
        formulas[f"to {name}"] = converted("sklearn.RBF", name)[key]
    noise = 0.01
    controls = [
        slider("length_scale", "length_scale", 2, 0.3, 3, 0.1, colour="gaussian"),
        choice("target", "carry to", {name: name for name in targets}),
    ]

    def figure() -> Any:
        fig, ax = plot.figure(
            "A smooth fit through seven points, and a spiky one with a copied parameter."
        )
        grid, (length, target) = np.linspace(-5, 5, 200), defaults(controls).values()
        key = targets[target]
        fits = {
            f"original: length_scale = {length:g}": kernel(
                "sklearn.RBF", length_scale=length
            ),
            f"copied: {key} = {length:g}": kernel(target, **{key: length}),
        }
        for (label, k), colour in zip(fits.items(), ["gaussian", "wrong"], strict=True):
            mean = gp_posterior(k, at, np.sin(at), grid, noise=noise)[0]
            ax.plot(grid, mean, c=plot.COLOURS[colour], label=label)
        ax.plot(at, np.sin(at), "ko")
        ax.set(xlabel="$x$", ylabel="fit")
        fig.legend(loc="outside upper center", ncols=2)
        return fig

    return Explorer(
        "porting",
        "Start from scikit-learn's RBF and carry it over. A converted parameter always gives "
        "the same fit; a copied one does so only by luck.",
        controls,
        figure,
        formulas,
        {"seen": np.column_stack([at, np.sin(at)]), "keys": targets, "noise": noise},
    )
