"""Explorers of whether two kernels are the same: by formula, by scaling and by distance."""

from typing import Any

import numpy as np
import sympy

from covary import plot
from covary.explorers.explorer import Explorer, choice, defaults, points, slider
from covary.explorers.formulas import converted, profile, r
from covary.kernels.conversion import convert
from covary.kernels.kernel import kernel
from covary.kernels.symbolic import formula

# A smaller difference between numbers near 1 is put down to rounding.
_ROUNDING = 1e-9
# On a Gram matrix's diagonal, this lets a smooth kernel be factored and is too small to see.
_JITTER = 1e-8


def same_kernel() -> Explorer:
    """Two formulas beside their fingerprints -2r k/k′, which coincide only for one kernel."""
    value, reach = sympy.Symbol("value", positive=True), 3
    menu = {
        "imq_c": ("1/√(r² + {}²)", "c", profile("imq_c", c=value)),
        "imq": ("1/√(1 + {}·r²)", "ε", profile("imq", epsilon=value)),
        "wae": ("{}/({} + r²)", "C", profile("wae", C=value)),
        "inverse_quadratic": (
            "1/(1 + ({}·r)²)",
            "ε",
            profile("inverse_quadratic", epsilon=value),
        ),
        "gaussian": ("exp(−r²/(2·{}²))", "ℓ", profile("gaussian", length=value, sigma=1)),
        "gaussian_gamma": ("exp(−{}·r²)", "γ", profile("gaussian_gamma", gamma=value)),
        "exponential": ("exp(−r/{})", "ℓ", profile("exponential", length=value, sigma=1)),
    }
    formulas = {name: k for name, (*_, k) in menu.items()}
    formulas |= {
        f"g {name}": sympy.cancel(-2 * r * k / k.diff(r)) for name, k in formulas.items()
    }
    options = {name: text.replace("{}", letter) for name, (text, letter, _) in menu.items()}
    colours = dict.fromkeys(menu, "other") | {"wae": "wae"}
    colours |= {
        "imq_c": "imq",
        "imq": "imq",
        "gaussian": "gaussian",
        "gaussian_gamma": "gaussian",
    }
    controls = [
        choice("first", "first", options),
        slider("firstValue", "its parameter", 2, 0.125, 4, 0.125),
        choice("second", "second", options, value="imq"),
        slider("secondValue", "its parameter", 1, 0.125, 4, 0.125),
    ]

    def figure() -> Any:
        fig, (left, right) = plot.figure(
            "Two kernels, and their fingerprints against the squared distance.", columns=2
        )
        start, at = defaults(controls), np.linspace(0, reach, 200)
        styles = {"first": ("-", colours[start["first"]]), "second": ("--", "ink")}
        for side, (dash, colour) in styles.items():
            name, number = start[side], start[f"{side}Value"]
            label = menu[name][0].replace("{}", f"{number:g}")
            for ax, x, key in [(left, at, name), (right, at**2, f"g {name}")]:
                curve = np.vectorize(sympy.lambdify(r, formulas[key].subs(value, number)))
                ax.plot(x, curve(at), dash, c=plot.COLOURS[colour], label=label)
        left.set(xlabel="distance $r$", ylabel="$k$", ylim=(0, None))
        right.set(xlabel="$r^2$", ylabel="$g = -2r\\,k/k'$", ylim=(0, None))
        left.legend()
        return fig

    return Explorer(
        "same-kernel",
        "Move the second parameter until the two fingerprints coincide. The kernels then "
        "differ only in height. Next make the second C/(C + r²): no setting changes a slope.",
        controls,
        figure,
        formulas,
        {
            "labels": {name: text for name, (text, *_) in menu.items()},
            "colours": colours,
            "reach": reach,
            "rounding": _ROUNDING,
        },
    )


def matern() -> Explorer:
    """A Matérn kernel and a function that it draws, under each scaling of its length."""
    scalings = {
        "matern": ("√(2ν)·r/ℓ, the textbook", "length", "nu"),
        "gstools.Matern": ("√ν·r/ℓ, GSTools", "len_scale", "nu"),
        "fields.Matern": ("r/ℓ, fields", "range", "smoothness"),
    }
    length, nu = sympy.symbols("length nu", positive=True)
    orders, reach = np.arange(0.5, 8).tolist(), 6
    formulas = {"gaussian": profile("gaussian", sigma=1)}
    for name, (_, width, order) in scalings.items():
        formulas[name] = converted(name, "matern", **{width: length, order: nu})["length"]
    for each in orders:  # the half-integers, which need no Bessel function
        formulas[f"order {each}"] = profile("matern", nu=sympy.Rational(each), sigma=1)
    normals = np.random.default_rng(3).normal(size=181).round(2)
    controls = [
        slider(
            "nu", "smoothness ν", 0.5, orders[0], orders[-1], 1, only=orders, colour="other"
        ),
        slider("length", "length ℓ", 1, 0.2, 2, 0.05, colour="other"),
        choice("scaling", "scaling", {name: text for name, (text, *_) in scalings.items()}),
    ]

    def figure() -> Any:
        fig, (left, right) = plot.figure(
            "A Matérn kernel beside the Gaussian, and a function that it draws.", columns=2
        )
        smoothness, number, name = defaults(controls).values()
        _, width, order = scalings[name]
        k = convert(name, "matern", **{width: number, order: smoothness}).kernel
        at = np.linspace(0, reach, len(normals))
        path = np.linalg.cholesky(k(at) + _JITTER * np.eye(len(at))) @ normals
        bell = kernel("gaussian", length=number)(at, [0])
        left.plot(at, k(at, [0]), c=plot.COLOURS["other"], label=f"ν = {smoothness:g}")
        left.plot(at, bell, "--", c=plot.COLOURS["gaussian"], label="Gaussian")
        left.set(xlabel="distance $r$", ylabel="$k$")
        left.legend()
        right.plot(at, path, c=plot.COLOURS["other"], lw=1.3)
        right.set(xlabel="$x$", ylabel="$f(x)$")
        return fig

    return Explorer(
        "matern",
        "Raise ν: the same random numbers draw a smoother function, and the kernel closes in "
        "on the Gaussian. Then change the scaling, and the same ℓ gives a wider kernel.",
        controls,
        figure,
        formulas,
        {"normals": normals, "reach": reach, "jitter": _JITTER},
    )


def periodic_plane() -> Explorer:
    """Three points in a plane, at which a periodic function of distance is no kernel."""
    u, v, length = sympy.symbols("u v length", real=True)
    params = {"length": length, "period": 1, "sigma": 1}
    fixed, reach = [[0, 0], [1, 0]], 1.6
    controls = [
        choice(
            "form",
            "periodic",
            {"periodic_radial": "by distance", "periodic": "by coordinate"},
        ),
        slider("length", "length ℓ", 1, 0.5, 2, 0.05),
        points(
            "point",
            [0.4, 0.4],
            -1.5,
            1.5,
            0.05,
            label="Q at",
            fields={"Q, across": 0, "Q, up": 1},
        ),
    ]

    def figure() -> Any:
        fig, (left, right) = plot.figure(
            "A periodic kernel round the point O of a plane, with the points P and Q, and "
            "their Gram matrix.",
            columns=2,
        )
        name, number, point = defaults(controls).values()
        k, corners = kernel(name, length=number, period=1), np.array([*fixed, point])
        axis = np.linspace(-reach, reach, 121)
        plane = np.stack(np.meshgrid(axis, -axis), axis=-1).reshape(-1, 2)
        values = k(plane, corners[:1]).reshape(len(axis), -1)
        image = left.imshow(values, "Blues", vmin=0, vmax=1, extent=(-reach, reach) * 2)
        disc = {"boxstyle": "circle,pad=0.15", "fc": plot.COLOURS["wrong"], "lw": 0}
        for letter, corner in zip("OPQ", corners, strict=True):
            left.text(*corner, letter, ha="center", va="center", c="white", bbox=disc)
        left.set(xlabel="$x_1$", ylabel="$x_2$")
        fig.colorbar(image, label="$k(O, x)$")
        plot.matrix(right, k(corners), list("OPQ"), list("OPQ"), limit=1)
        return fig

    return Explorer(
        "periodic-plane",
        "The period is 1. Drag Q onto the first dark ring, away from P, and the variance "
        "turns negative. Then choose “by coordinate”, and try to do it again.",
        controls,
        figure,
        {
            "periodic_radial": profile("periodic_radial", **params),
            "periodic": formula("periodic", [u, v], **params),
        },
        {"fixed": fixed, "weights": [-2, 1, 1], "reach": reach, "rounding": _ROUNDING},
    )
