"""What Python says that each explorer's read-outs should be, given its settings and data."""

import base64
from types import SimpleNamespace

import numpy as np
from scipy.stats import laplace, norm
from sklearn.gaussian_process.kernels import ExpSineSquared, Matern

import covary
from covary import convert, kernel

ANSWERS = {}


def answers(function):
    kind = function.__name__.replace("_", "-")
    ANSWERS[kind] = lambda state, data: function(SimpleNamespace(**state), data)
    return function


def at(k, r):
    return k(np.atleast_1d(r), [0]).squeeze()


def unpack(packed):
    levels = np.frombuffer(base64.b64decode(packed["bytes"]), np.uint8).cumsum(
        dtype=np.uint8
    )
    low, step = (np.array(packed[key])[:, None] for key in ("low", "step"))
    return low + step * levels.reshape(len(low), -1)


def turn(degrees):
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cos, -sin], [sin, cos]])


def gaussian_with_half_width(half):
    return kernel("gaussian_gamma", gamma=np.log(2) / half**2)


def heat_map_kernel(state):
    name = state["kernel"]
    own = {k.split(".")[1]: v for k, v in state.items() if k.startswith(f"{name}.")}
    return kernel(name, **own)


@answers
def heat_map(s, data):
    y, x = s.cell
    return {"k": heat_map_kernel(vars(s))([x], [y])}


@answers
def sigma_gamma(s, data):
    return {
        "σ": convert("gaussian_gamma", "gaussian", gamma=s.gamma).params["length"],
        "γ = 1/(2σ²)": 1 / (2 * s.length**2),
        "each form at r = 1": [at(kernel("gaussian", length=s.length), 1)] * 2,
    }


@answers
def c_epsilon(s, data):
    epsilon = convert("imq_c", "imq", c=s.c).params["epsilon"]
    if s.rule == "wrong":
        epsilon = (s.at**2 + s.c**2 - 1) / s.at**2
    ratio = at(kernel("imq_c", c=s.c), [0, 6]) / at(kernel("imq", epsilon=epsilon), [0, 6])
    return {"c": s.c, "ε": epsilon, "ratio at r = 0 and 6": ratio}


@answers
def match_wae(s, data):
    beta = s.beta if s.exponent == "free" else 0.5
    r = np.append(np.linspace(0, 10, 101), 100)
    yours, wae = s.height * (1 + (r / s.s) ** 2) ** -beta, at(kernel("wae", C=4), r)
    return {
        "largest gap": np.abs(yours - wae)[:-1].max(),
        "ratio at r = 100": yours[-1] / wae[-1],
    }


@answers
def family(s, data):
    length = s.half / np.sqrt(2 * s.beta * (2 ** (1 / s.beta) - 1))
    k = kernel("rational_quadratic", length=length, alpha=s.beta)
    assert np.isclose(at(k, s.half), 0.5)
    return {"rational quadratic α, ℓ": [s.beta, length], "k at r = 5": at(k, 5)}


@answers
def same_kernel(s, data):
    r = np.array([0, 1, 3])
    by_hand = {
        "imq_c": lambda c: (1 / c, 2 * (c**2 + r**2)),
        "imq": lambda epsilon: (1, 2 * (1 / epsilon + r**2)),
        "wae": lambda C: (1, C + r**2),
        "inverse_quadratic": lambda epsilon: (1, epsilon**-2 + r**2),
        "gaussian": lambda length: (1, 2 * length**2 + 0 * r),
        "gaussian_gamma": lambda gamma: (1, 1 / gamma + 0 * r),
        "exponential": lambda length: (1, 2 * length * r),
    }
    (peak, g), (other_peak, h) = (
        by_hand[s.first](s.firstValue),
        by_hand[s.second](s.secondValue),
    )
    same = f"the same: first = {peak / other_peak:.4g} × second"
    return {
        "g at r = 0": [g[0], h[0]],
        "g at r = 3": [g[-1], h[-1]],
        "verdict": same if np.allclose(g, h) else "different",
    }


@answers
def matern(s, data):
    inside = {"matern": 2 * s.nu, "gstools.Matern": s.nu, "fields.Matern": 1}[s.scaling]
    k = Matern(s.length * np.sqrt(2 * s.nu / inside), nu=s.nu)
    grid = np.linspace(0, 6, len(data["normals"]))[:, None]
    path = np.linalg.cholesky(k(grid) + 1e-8 * np.eye(len(grid))) @ data["normals"]
    return {
        "the textbook's length": k.length_scale,
        "k at r = 1": k([[0]], [[1]]),
        "mean square slope of this function": np.mean((np.diff(path) / grid[1]) ** 2),
    }


@answers
def periodic_plane(s, data):
    k, corners = ExpSineSquared(s.length, 1), np.array([[0, 0], [1, 0], s.point])
    K = k(corners) if s.form == "periodic_radial" else k(corners[:, :1]) * k(corners[:, 1:])
    variance = 6 + 2 * K[1, 2] - 4 * K[0, 1] - 4 * K[0, 2]
    return {
        "variance of f(P) + f(Q) − 2f(O)": variance,
        "verdict": "negative, so this is no kernel" if variance < -1e-9 else "possible",
    }


@answers
def mmd(s, data):
    found, (z,) = {}, s.point
    kernels = {
        "Gaussian": gaussian_with_half_width(s.half),
        "WAE": kernel("wae", C=s.half**2),
    }
    for name, k in kernels.items():
        below, here, above = (
            covary.mmd2([*data["others"], z + h], data["target"], k, unbiased=False)
            for h in (-1e-4, 0, 1e-4)
        )
        found |= {f"{name} MMD²": here, f"{name} pull": (below - above) / 2e-4}
    return found


@answers
def conditioning(s, data):
    return {"mean": s.rho * s.seen, "standard deviation": np.sqrt(1 - s.rho**2)}


@answers
def gaussian_process(s, data):
    line = kernel("linear", sigma=0.3 / s.length, sigma_b=0.8)
    waves = kernel("periodic", length=s.length, period=3)
    k = {
        "Gaussian": kernel("gaussian", length=s.length),
        "IMQ": kernel("imq_shape", epsilon=1 / s.length),
        "linear": line,
        "periodic": waves,
        "linear + periodic": line + waves,
        "linear × periodic": line * waves,
    }[s.kernel]
    mean, C = [0], k(s.ring[:1])
    if s.seen:
        mean, C = covary.gp_posterior(
            k, s.seen[::2], s.seen[1::2], s.ring[:1], noise=s.noise
        )
    return {
        "observations": len(s.seen) / 2,
        "mean and standard deviation there": [mean[0], np.sqrt(C.item())],
    }


@answers
def porting(s, data):
    source = kernel("sklearn.RBF", length_scale=s.length_scale)
    ((key, value),) = convert("sklearn.RBF", s.target, **source.params).params.items()
    original, copied = (
        covary.gp_posterior(
            k, *np.transpose(data["seen"]), np.linspace(-5, 5, 201), noise=0.01
        )[0]
        for k in (source, kernel(s.target, **{key: s.length_scale}))
    )
    return {
        f"converted {key}": value,
        "largest error if copied": np.abs(original - copied).max(),
    }


@answers
def converter(s, data):
    source = getattr(s, "from")
    params = {key: getattr(s, key) for key in covary.conventions[source].parameters}
    try:
        found = convert(source, s.to, **params)
    except ValueError as error:
        return {"no conversion": str(error).split(": ", 1)[1].partition(" These ")[0]}
    return {"code": found.code, "factor, carried in the code": found.factor}


@answers
def loadings(s, data):
    W = np.reshape(s.W, (3, 2))
    C = W @ W.T + np.diag([s.psi0, s.psi1, s.psi2])
    return {"row 1 · row 2": C[0, 1], "variances": C.diagonal()}


@answers
def face_mixer(s, data):
    W = unpack(data["W"])
    code = [getattr(s, f"x{m}") for m in range(len(W))]
    return {"mean brightness": np.mean(code @ W + unpack(data["mean"]))}


@answers
def pixel_covariance(s, data):
    W, (column, row) = unpack(data["W"]), s.pixel
    d = row * data["shape"][1] + column
    noise = data["logNoise"] and {"uniqueness": np.exp(unpack(data["logNoise"])[0, d])}
    return {"shared variance": W[:, d] @ W[:, d], **(noise or {})}


@answers
def fill_in(s, data):
    psi, y = np.exp(unpack(data["logNoise"])[0]), unpack(data["photos"])[int(s.photo)]
    model = covary.LowRankGaussian(unpack(data["mean"])[0], unpack(data["W"]).T, psi)
    shape, cells = data["shape"], data["cells"]
    row, column = np.indices(shape).reshape(2, -1) * cells // np.c_[shape]
    hidden = np.isin(row * cells + column, s.painted)
    filled, variance = model.impute([np.where(hidden, np.nan, y)])
    count = max(hidden.sum(), 1)
    return {
        "pixels hidden": hidden.sum(),
        "error (RMSE)": np.sqrt(np.sum((filled - y) ** 2) / count),
        "error that the model expects": np.sqrt(variance.sum() / count),
    }


@answers
def read_loadings(s, data):
    view, d = data["views"][s.rotation], int(s.picked)
    row = np.array(view["L"][d])
    common = row @ (view["Phi"] or np.eye(len(row))) @ row
    share = {"communality": f"{common:.0%} of its variance is explained"}
    return {"variable": data["names"][d]} | (
        share if data["standardized"] else {"common variance": common}
    )


@answers
def rotation(s, data):
    tests = covary.datasets.load_holzinger().data[:, :6]
    W = covary.FactorAnalysis(2).fit(tests).standardized_loadings_
    L = W @ turn(s.angle)
    shares = L**2 / np.sum(L**2, axis=1, keepdims=True)
    return {
        "row 1": L[0],
        "row 1 · row 4": W[0] @ W[3],
        "varimax criterion": shares.var(axis=0).sum(),
    }


@answers
def units(s, data):
    unit = np.array([1, 1, s.scale])
    S = np.outer(data["w"], data["w"]) + np.diag([*data["noise"], s.noise])
    S *= np.outer(unit, unit)
    values, vectors = np.linalg.eigh(S)
    found = {
        "PCA": np.abs(vectors[:, -1]) * np.sqrt(values[-1]),
        "PPCA": covary.PPCA(1).fit_covariance(S, 100).loadings_[:, 0],
        "FA": covary.FactorAnalysis(1).fit_covariance(S, 100).loadings_[:, 0],
    }
    return {name: w / np.sqrt(S.diagonal()) for name, w in found.items()}


@answers
def priors(s, data):
    prior = {"Laplace": laplace(scale=0.5**0.5), "Gaussian": norm()}[s.prior]
    return {"log-likelihood": prior.logpdf(data["Y"] @ turn(s.angle)).sum(axis=1).mean()}
