"""Explorers of what kernels look like and how their forms relate."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import sympy

from covary import plot
from covary.explorers.explorer import Explorer, choice, defaults, points, slider
from covary.explorers.formulas import converted, pairwise, profile, template
from covary.kernels.conversion import convert
from covary.kernels.kernel import Kernel, kernel


def profiles(alt: str, curves: Mapping[str, tuple[Kernel, str]], log: bool = False) -> Any:
    """The static figure of some labelled, coloured profiles; again on log axes if asked."""
    fig, axes = plot.figure(alt, columns=1 + log, squeeze=False)
    grids = {"linear": np.linspace(0, 5, 200), "log": np.geomspace(0.1, 100, 200)}
    for ax, (scale, r) in zip(axes[0], grids.items(), strict=False):
        for (label, (k, colour)), dash in zip(
            curves.items(), ["-", "--", ":"], strict=False
        ):
            ax.plot(r, k(r, [0]), dash, c=plot.COLOURS[colour], label=label)
        ax.set(xlabel="distance $r$", ylabel="$k$", xscale=scale, yscale=scale)
        ax.set_ylim((1e-4, 2) if scale == "log" else (0, None))
    axes[0, 0].legend()
    return fig


def heat_map() -> Explorer:
    """The Gaussian, IMQ, WAE or linear kernel as a heat map, with its profile and formula.

    Examples
    --------
    >>> import covary
    >>> covary.explorers.heat_map()
    <Explorer heat-map>
    """
    names = {"gaussian": "Gaussian", "imq_c": "IMQ", "wae": "WAE", "linear": "linear"}
    colours = {"gaussian": "gaussian", "imq_c": "imq", "wae": "wae", "linear": "other"}
    ranges: list[tuple[Any, ...]] = [
        ("gaussian", "length", "length ℓ", 0.8, 0.1, 3, 0.1),
        ("gaussian", "sigma", "amplitude σ", 0.8, 0.1, 1, 0.05),
        ("imq_c", "c", "c", 1, 0.01, 5, None),
        ("wae", "C", "C", 1, 0.01, 5, None),
        ("linear", "c", "centre c", 0, -1.5, 1.5, 0.1),
        ("linear", "sigma", "slope σ", 0.3, 0.01, 1, 0.05),
        ("linear", "sigma_b", "offset σ_{b}", 0.8, 0.1, 1, 0.05),
    ]
    sliders = [
        slider(f"{name}.{key}", *rest, when=["kernel", [name]], colour=colours[name])
        for name, key, *rest in ranges
    ]
    cell = points(
        "cell", [1, 0], -5, 5, 0.25, label="ring at x, y", fields={"x": 1, "y": 0}
    )
    controls = [choice("kernel", "kernel", names), *sliders, cell]

    def figure() -> Any:
        start = defaults(controls)
        shown = {
            names[name]: kernel(
                name, **{key: start[f"{of}.{key}"] for of, key, *_ in ranges if of == name}
            )
            for name in (start["kernel"], "imq_c")
        }
        alt = f"Heat maps of the {' and '.join(shown)} kernels: bands along the diagonal."
        return plot.kernel_maps(alt, shown)

    return Explorer(
        "heat-map",
        "Choose a kernel and move its sliders. Point at the map to read a value and plot "
        "its row; click to pin the ring, or to let it go.",
        controls,
        figure,
        {name: pairwise(name) for name in names},
        {"formulas": {name: template(name) for name in names}, "colours": colours},
    )


def sigma_gamma() -> Explorer:
    """The Gaussian's width σ and its γ, linked: move either, and the other follows."""
    width = slider("length", "width σ", 1, 0.2, 5, None, colour="gaussian")
    linked = convert("gaussian", "gaussian_gamma", length=width["value"]).params["gamma"]
    controls = [width, slider("gamma", "γ", linked, 0.02, 12.5, None, colour="gaussian")]

    def figure() -> Any:
        length, gamma = defaults(controls).values()
        return profiles(
            f"The Gaussian with sigma {length:g} and the one with gamma {gamma:g} are the "
            "same curve.",
            {
                f"σ = {length:g}": (kernel("gaussian", length=length), "gaussian"),
                f"γ = {gamma:g}": (kernel("gaussian_gamma", gamma=gamma), "ink"),
            },
        )

    return Explorer(
        "sigma-gamma",
        "Move either slider, or drag the ring at r = σ. One number rises as the other falls, "
        "and the two curves never part.",
        controls,
        figure,
        {
            "byLength": profile("gaussian", sigma=1),
            "byGamma": profile("gaussian_gamma"),
            "gamma": converted("gaussian", "gaussian_gamma", sigma=1)["gamma"],
            "length": converted("gaussian_gamma", "gaussian")["length"],
        },
    )


def c_epsilon() -> Explorer:
    """The IMQ's c and ε forms, linked, with their ratio and a switch to the wrong derivation."""
    rules = {"right": "right: ε = 1/c²", "wrong": "wrong: equate the radicands"}
    width = slider("c", "c", 2, 0.25, 4, None, colour="imq")
    linked = convert("imq_c", "imq", c=width["value"]).params["epsilon"]
    controls = [
        width,
        slider("epsilon", "ε", linked, 0.0625, 16, None, colour="imq"),
        choice("rule", "derivation", rules),
        slider("at", "equate at r", 2, 1, 4, 0.1, when=["rule", ["wrong"]]),
    ]

    def figure() -> Any:
        c, epsilon, *_ = defaults(controls).values()
        return profiles(
            f"The c form with c equal to {c:g} is {1 / c:g} times as high as the epsilon "
            "form at every distance.",
            {
                f"c = {c:g}": (kernel("imq_c", c=c), "imq"),
                f"ε = {epsilon:g}": (kernel("imq", epsilon=epsilon), "ink"),
            },
        )

    return Explorer(
        "c-epsilon",
        "Move c or ε: the ratio stays flat. Then switch to the wrong derivation: unless "
        "c = 1, the curves only cross.",
        controls,
        figure,
        {
            "byC": profile("imq_c"),
            "byEpsilon": profile("imq"),
            "epsilon": converted("imq_c", "imq")["epsilon"],
            "c": converted("imq", "imq_c")["c"],
        },
    )


def match_wae() -> Explorer:
    """Fit an IMQ to the WAE kernel by hand; fail with β = ½, then free β and succeed."""
    s, beta, height = sympy.symbols("s beta height", positive=True)
    family = profile(
        "gpy.RatQuad", lengthscale=s / sympy.sqrt(2), power=beta, variance=height
    )
    C = 4
    controls = [
        slider("s", "scale s", 1, 0.1, 4, 0.1, colour="imq"),
        slider("height", "height", 1, 0.5, 1.5, 0.05, colour="imq"),
        choice("exponent", "exponent", {"fixed": "β = ½, the IMQ", "free": "β is free"}),
        slider("beta", "β", 0.5, 0.2, 2, 0.05, colour="imq", when=["exponent", ["free"]]),
    ]

    def figure() -> Any:
        start = defaults(controls)
        imq = start["height"] * kernel("imq", epsilon=start["s"] ** -2)
        return profiles(
            "An IMQ follows the WAE kernel near zero, but on logarithmic axes their tails part.",
            {"WAE": (kernel("wae", C=C), "wae"), "IMQ": (imq, "imq")},
            log=True,
        )

    return Explorer(
        "match-wae",
        f"Lay the dashed IMQ on the WAE kernel (C = {C}) in both panels. When you give up, "
        "set β free.",
        controls,
        figure,
        {"wae": profile("wae", C=C), "family": family},
    )


def family() -> Explorer:
    """The exponent β at a fixed half-width: from the IMQ, through the WAE, to the Gaussian."""
    half, beta = sympy.symbols("half beta", positive=True)
    length = half / sympy.sqrt(2 * beta * (2 ** (1 / beta) - 1))
    matched = float((2 * np.log(2)) ** -0.5)
    controls = [
        slider("beta", "exponent β", 0.5, 0.25, 100, None, colour="imq"),
        slider("half", "half-width", 1, 0.3, 2, 0.05),
    ]

    def figure() -> Any:
        power, width = defaults(controls).values()
        scale = float(length.subs({beta: power, half: width}))
        member = kernel("rational_quadratic", length=scale, alpha=power)
        return profiles(
            "At the same half-width a small exponent gives heavy tails, and the Gaussian "
            "light ones.",
            {
                f"β = {power:g}": (member, "imq"),
                "Gaussian": (kernel("gaussian", length=width * matched), "gaussian"),
            },
            log=True,
        )

    return Explorer(
        "family",
        "Raise β. Every curve falls to one half at the same distance. Nearer than that, the "
        "curve rises a little towards the Gaussian; further out, its tail drops a long way.",
        controls,
        figure,
        {
            "family": profile("rational_quadratic", length=length, alpha=beta),
            "gaussian": profile("gaussian", length=half * matched, sigma=1),
            "length": length,
        },
    )
