"""Factor analysis and PPCA. A fit is judged by its total log-likelihood, in nats."""

from functools import partial

import numpy as np
from library.hard_cases import KINDS, complete_case, dense
from sklearn import datasets, decomposition
from statsmodels.multivariate.factor import Factor
from threadpoolctl import threadpool_limits

import covary
from benchmarks.timing import clock, duration, medians, peak, race, size

_WIDE = [(250, 3000, 10), (150, 5000, 5), (330, 7000, 7)]


def table(N, D, M=10):
    rng = np.random.default_rng(0)
    W, psi = rng.normal(size=(D, M)), rng.uniform(0.5, 3, D)
    return covary.LowRankGaussian(rng.normal(size=D), W, psi).sample(N, rng)


def _large_tables():
    yield "100,000 × 100", table(100_000, 100), 10
    yield "5,000 × 1,000", table(5000, 1000), 10
    faces = covary.datasets.load_faces()
    yield f"{faces.name} faces", faces.data, 9
    yield "20,000 × 300", table(20_000, 300, 6), 6


def _by_covary(Y, M, n_init=None):
    fit = covary.FactorAnalysis(M, n_init=n_init).fit(Y)
    return fit.loadings_, fit.noise_variance_


def _by_sklearn(Y, M, **options):
    fit = decomposition.FactorAnalysis(M, **options).fit(Y)
    return fit.components_.T, fit.noise_variance_


def _by_statsmodels(Y, M, method="L-BFGS-B", rng=0, **options):
    fit = Factor(Y, M, method="ml").fit(opt_method=method, opt=options or None, rng=rng)
    sd = Y.std(axis=0)
    return fit.loadings * sd[:, None], fit.uniqueness * sd**2


def _nats(Y, W, psi):
    """All share one bound: beside a duplicated column, a lower one gains without limit."""
    psi = np.maximum(psi, 1e-6 * Y.var(axis=0))
    return covary.LowRankGaussian(Y.mean(axis=0), W, psi).log_density(Y).sum()


def _fit_race(label, Y, M, peers, reached, n_init=None):
    ours = partial(_by_covary, Y, M, n_init)
    short = {name: _nats(Y, *ours()) - nats for name, nats in reached.items()}
    assert min(short.values()) > -0.01, f"a peer fits {label} better: {short}"
    row = race(label, ours, peers)
    return row | {"peer short by": f"{short[row['fastest peer'].split(', ')[1]]:z.2f}"}


def large():
    wide = [(f"{N} × {D:,}", dense(0, N, D, M), M) for N, D, M in _WIDE]
    for label, Y, M in [*wide, *_large_tables()]:
        peers = {"scikit-learn": partial(_by_sklearn, Y, M)}
        # Its default optimiser, BFGS, keeps a (DM)² matrix; L-BFGS-B is far quicker here.
        # On the Olivetti faces even that takes seconds for each step.
        if Y.shape[1] <= 1000:
            peers["statsmodels"] = partial(_by_statsmodels, Y, M)
        reached = {name: _nats(Y, *peer()) for name, peer in peers.items()}
        yield _fit_race(label, Y, M, peers, reached)
        if "faces" in label:  # the default there, a randomised SVD, stops short
            yield _fit_race("the same, from one start", Y, M, peers, reached, n_init=1)
            peers = {"scikit-learn": partial(_by_sklearn, Y, M, svd_method="lapack")}
            reached = {"scikit-learn": _nats(Y, *peers["scikit-learn"]())}
            yield _fit_race("the same, against its exact SVD", Y, M, peers, reached)


def _ladders(Y, M):
    """Each peer's settings, from the loosest to the tightest."""
    yield (
        "scikit-learn",
        [
            partial(_by_sklearn, Y, M, svd_method="lapack", tol=tol, max_iter=5000)
            for tol in 10.0 ** -np.arange(7)
        ],
    )
    for method, more in {"BFGS": {}, "L-BFGS-B": {"ftol": 0}}.items():
        yield (
            f"statsmodels {method}",
            [
                partial(_by_statsmodels, Y, M, method, gtol=tol, **more)
                for tol in 10.0 ** -np.arange(2, 9)
            ],
        )


def _real_tables():
    for name, counts in {
        "wine": [2, 3],
        "breast_cancer": [2, 3, 5],
        "digits": [5, 10],
    }.items():
        Y = getattr(datasets, f"load_{name}")().data
        Y = Y[:, Y.std(axis=0) > 0]
        for M in counts:
            yield f"{name.replace('_', ' ')}, M = {M}", _standardised(Y), M


def _standardised(Y):
    return (Y - Y.mean(axis=0)) / Y.std(axis=0)


def single():
    """One start each. A peer gets the loosest tolerance that brings it within 0.1 nat."""
    for label, Y, M in _real_tables():
        goal, peers, reached = _nats(Y, *_by_covary(Y, M, 1)) - 0.1, {}, {}
        for peer, ladder in _ladders(Y, M):
            for fit in ladder:
                if (nats := _nats(Y, *fit())) > reached.get(peer, -np.inf) + 0.01:
                    peers[peer], reached[peer] = fit, nats
                if nats > goal:
                    break
        # If no peer arrives, race those that come closest.
        bar = min(goal, max(reached.values()) - 0.1)
        peers = {peer: fit for peer, fit in peers.items() if reached[peer] > bar}
        yield _fit_race(label, Y, M, peers, reached, n_init=1)


def _attempts(Y, fits):
    """The log-likelihood that each fit reaches, and its seconds."""
    for fit in fits:
        ends = []
        seconds = clock(lambda fit=fit, ends=ends: ends.append(fit()))
        yield _nats(Y, *ends[0]), seconds


def hard(starts=30):
    """How often each finds the best optimum known, and in what time for the whole suite."""
    made = [complete_case(kind, D, 7) for kind in KINDS for D in (20, 60, 140)]
    cases = [(Y, M) for _, Y, M in _real_tables()] + [
        (_standardised(Y), M) for Y, M in made
    ]
    found, rng = {}, np.random.default_rng(0)
    for Y, M in cases:
        noises = [None, *rng.uniform(0.01, 1, (starts - 1, Y.shape[1]))]
        runners = {
            "covary, `n_init=1`": [partial(_by_covary, Y, M, 1)],
            "covary, by default": [partial(_by_covary, Y, M)],
            "statsmodels": [
                partial(_by_statsmodels, Y, M, rng=seed) for seed in range(starts)
            ],
            "scikit-learn": [
                partial(_by_sklearn, Y, M, noise_variance_init=psi, max_iter=200)
                for psi in noises
            ],
        }
        with threadpool_limits(1):  # the better count for all, at these sizes
            runs = {
                name: np.array(list(_attempts(Y, fits))) for name, fits in runners.items()
            }
        best = max(run[:, 0].max() for run in runs.values())
        for name, run in runs.items():
            for count in (n for n in (1, 10, starts) if n <= len(run)):
                label = (
                    f"{name}, {count} start{'s' * (count > 1)}" if len(run) > 1 else name
                )
                result = run[:count, 0].max() > best - 0.1, run[:count, 1].sum()
                found.setdefault(label, []).append(result)
    for label, results in found.items():
        hits, seconds = np.sum(results, axis=0)
        yield {
            "search": label,
            "best optimum found": f"{hits:.0f} of {len(cases)}",
            "time for all": duration(seconds),
        }


def _ppca_races(label, Y, M):
    ours, theirs = covary.PPCA(M), decomposition.PCA(M, random_state=0)
    assert ours.fit(Y).score(Y) > theirs.fit(Y).score(Y) - 1e-6
    peers = {"PCA": lambda: theirs.fit(Y).score(Y)}
    yield race(f"fit and score, {label}", lambda: ours.fit(Y).score(Y), peers)
    peers = {"PCA": partial(theirs.fit, Y)}
    yield race(f"fit, {label}", partial(ours.fit, Y), peers)


def ppca():
    for case in _large_tables():
        yield from _ppca_races(*case)


def _plain_em(Y, M, goal):
    """Textbook EM, one row at a time, until it reaches the log-likelihood ``goal``."""
    (_, D), seen = Y.shape, ~np.isnan(Y)
    mu, psi = np.nanmean(Y, axis=0), np.nanvar(Y, axis=0)
    W = covary.PPCA(M).fit(np.where(seen, Y, mu)).loadings_  # a good start
    for _ in range(2000):
        if covary.LowRankGaussian(mu, W, psi).log_density(Y).sum() > goal:
            return
        moments, cross = np.zeros((D, M + 1, M + 1)), np.zeros((D, M + 1))
        for y, has in zip(Y, seen, strict=True):
            weighted = W[has].T / psi[has]
            G = np.linalg.inv(np.eye(M) + weighted @ W[has])
            x = np.append(G @ weighted @ (y - mu)[has], 1)
            second = np.outer(x, x)
            second[:M, :M] += G
            moments[has] += second
            cross[has] += np.outer(y[has], x)
        both = np.linalg.solve(moments, cross[..., None])[..., 0]
        W, mu = both[:, :M], both[:, M]
        psi = (np.nansum(Y**2, axis=0) - np.vecdot(both, cross)) / seen.sum(axis=0)
    raise AssertionError("Plain EM did not arrive.")


def _holed(N, D, M, share):
    holes = np.random.default_rng(1).random((N, D)) < share
    return np.where(holes, np.nan, table(N, D, M))


def missing():
    for N, D, M, share in [(5000, 50, 5, 0.1), (1500, 20, 3, 0.3)]:
        Y = _holed(N, D, M, share)
        ours = partial(covary.FactorAnalysis(M).fit, Y)
        peers = {"plain EM": partial(_plain_em, Y, M, N * ours().score(Y) - 0.01)}
        label = f"{share:.0%} of {N:,} × {D} missing"
        yield race(label, ours, peers, memory=None)


def growth():
    """Ten times the rows, and then ten times the columns."""
    jobs = {
        "`FactorAnalysis`": (table, covary.FactorAnalysis(10).fit, 10_000, 100),
        "the same, wide": (table, covary.FactorAnalysis(10).fit, 100, 4000),
        "`PPCA`": (table, covary.PPCA(10).fit, 10_000, 100),
        "10% missing": (
            partial(_holed, M=5, share=0.1),
            covary.FactorAnalysis(5).fit,
            5000,
            50,
        ),
        "`mmd2`": (table, lambda X: covary.mmd2(X, -X, covary.wae_kernel(8)), 5000, 8),
    }
    for name, (make, job, N, D) in jobs.items():
        shapes = {"usual": (N, D), "10 N": (10 * N, D), "10 D": (N, 10 * D)}
        works = {key: partial(job, make(*shape)) for key, shape in shapes.items()}
        times = medians({key: (work, None) for key, work in works.items()}, rounds=3)
        yield {"work": f"{name}, {N:,} × {D:,}"} | {
            key: f"{duration(times[key])}, {size(peak(work))}"
            for key, work in works.items()
        }


def intervals():
    """Intervals beside the fit's own time, with few patterns of holes and with many."""
    rng = np.random.default_rng(0)
    for N, D, M, share in [(2800, 25, 5, 0.007), (2800, 25, 5, 0.1), (20_000, 60, 6, 0.05)]:
        Y = np.where(rng.random((N, D)) < share, np.nan, table(N, D, M))
        fa = covary.FactorAnalysis(M, rotation="oblimin")
        work = {"fit": partial(fa.fit, Y), "intervals": partial(fa.intervals, Y)}
        times = medians({name: (job, None) for name, job in work.items()}, rounds=3)
        yield {
            "table": f"{N:,} × {D}, {M} factors, {share:.1%} holes",
            **{name: duration(seconds) for name, seconds in times.items()},
            "intervals / fit": f"{times['intervals'] / times['fit']:.2g}",
        }
