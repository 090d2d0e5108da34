r"""
How do I read a table of loadings?
==================================

Each entry is the **correlation** between a variable and a factor, so long as the variables
are standardised and the factors are uncorrelated.

Read down a **column** to see which variables go together, and so to name the factor. Read
along a **row** to see how well a variable is explained: its squared loadings add up to its
*communality*, and the rest of its variance is its *uniqueness*.
"""

# Set-up: imports and the look of the figures
import warnings

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from scipy.stats import multivariate_normal

import covary
from covary import Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = 2

# %%
# Nine tests, 301 pupils
# ----------------------
#
# Holzinger and Swineford (1939) gave school pupils a battery of tests. We use the nine that
# come with the R package lavaan. Three are about shapes, three are about words, and three are
# simple tasks done against the clock.

scores = covary.datasets.load_holzinger()
tests = pd.DataFrame(scores.data, columns=scores.feature_names)
assert tests.shape == (301, 9)

# %%

# Figure: Tests of one kind correlate most, and the word tests most of all.
fig, ax = plot.figure(
    "The 9 by 9 correlation matrix. Three outlined blocks lie along its diagonal.",
    height=4.2,
)
image = plot.matrix(ax, tests.corr(), tests.columns, tests.columns, limit=1, signed=True)
for corner in (-0.5, 2.5, 5.5):
    ax.add_patch(plt.Rectangle((corner, corner), 3, 3, fill=False, lw=1.5, clip_on=False))
ax.tick_params("x", rotation=90)
fig.colorbar(image, label="correlation")
plt.show()

# %%
# The word tests form a clear block, and the other two groups form fainter ones. So ask for
# three factors:
#
# .. code-block:: python
#
#    fa = covary.FactorAnalysis(
#        3, rotation="varimax"
#    ).fit(tests)
#    print(fa.summary())
#
# To *standardise* a variable is to divide it by its standard deviation, and the table does
# that for us. *Varimax* picks a version of the table that is easy to read;
# :doc:`the next lesson <plot_rotation>` says how. The rest of this lesson goes through the
# table and the lines under it.

# Table: Each test has one large loading, except capitals, which has two.
fa = covary.FactorAnalysis(3, rotation="varimax").fit(tests)
show(fa.summary())

# %%
# One loading
# -----------
#
# The test *sentence* has a loading of 0.86 on factor 1. We saw that
# :doc:`a loading is a covariance <plot_what_w_encodes>` between a variable and a factor. Both
# now have variance 1, so it is a correlation. A pupil who is one standard deviation above
# average on factor 1 is expected to be 0.86 standard deviations above average on this test.

L = pd.DataFrame(fa.standardized_loadings_, index=tests.columns, columns=[1, 2, 3])
assert L.loc["sentence", 1].round(2) == 0.86

# %%
# Another 301 pupils would give other numbers. A **confidence interval** says how different:
# in 95 samples out of 100, it holds the loading of the whole population. ``fa.intervals()``
# gives one for each loading.

# Table: Most loadings are known to about a tenth, so their second decimal means little.
intervals = fa.intervals()
show(intervals)
assert 0.08 < np.median(intervals.upper - intervals.loadings) < 0.12

# %%
# One row
# -------
#
# The factors are uncorrelated, so the variances that they bring simply add. Square a row and
# sum it to get the **communality**: the share of that test's variance that the factors
# explain. The **uniqueness** is the rest. It holds measurement error, and also any real skill
# that no other test here calls on.

communality = (L**2).sum(axis=1)
assert np.allclose(communality + fa.uniquenesses_, 1)
assert (communality.idxmax(), communality.idxmin()) == ("sentence", "cubes")
assert np.allclose(communality.iloc[[1, 3, 4, 5]], [0.25, 0.75, 0.75, 0.75], atol=0.06)

# %%

# Figure: The factors explain about three quarters of a word test, and a quarter of cubes.
fig, ax = plot.figure(
    "A bar for each test, split into the shares of three factors and a uniqueness. The word "
    "tests are mostly factor 1; the cubes test is mostly unique.",
    height=3.4,
)
shares = (L**2).add_prefix("factor ").assign(unique=fa.uniquenesses_)
colours = [plot.COLOURS[name] for name in ("imq", "other", "wrong")] + [
    plot.COLOURS["wae"] + "40"
]
shares.plot.barh(ax=ax, stacked=True, width=0.75, color=colours, legend=False)
ax.set(xlabel="share of the test's variance", xlim=(0, 1))
ax.invert_yaxis()
fig.legend(loc="outside upper center", ncols=4)
plt.show()

# %%
# The factors explain *sentence* best and *cubes* worst. Two rows together give a correlation,
# by their dot product:

implied = L.loc["sentence"] @ L.loc["paragraph"]
observed = tests.sentence.corr(tests.paragraph)
print(f"sentence with paragraph: {implied:.2f} from the rows, {observed:.2f} in the data")
assert abs(implied - observed) < 0.01

# %%
# One column
# ----------
#
# A **path diagram** draws an arrow for each loading above 0.3, a common and arbitrary cut.

# Figure: Each factor drives three tests. Only capitals gets a second arrow.
plot.path_diagram(fa)
plt.show()

# %%
# Factor 1 drives the three word tests, so call it *verbal*. Factor 2 is *spatial*, and factor
# 3 is *speed*. The names are ours, and the model knows nothing of them. The test *capitals*
# asks for a quick look at the shapes of letters, and it gets two arrows: a *cross-loading*.
#
# A column's sum of squares is the "variance explained" at the foot of the table. It is counted
# in variables, out of nine.

assert list(L.idxmax(axis=1)) == [2, 2, 2, 1, 1, 1, 3, 3, 3]
assert list(L.index[(L > 0.3).sum(axis=1) > 1]) == ["capitals"]

# %%
# A pupil's scores
# ----------------
#
# Loadings describe tests. **Factor scores** describe pupils: they are the model's best guess
# at each pupil's code `\mathbf x`. A guess from nine noisy tests is itself uncertain, and
# ``fa.posterior`` gives its covariance too. Here is the first pupil, and the same pupil had
# they missed the three word tests.

# Table: Each score, give or take one standard deviation. Missed tests widen the doubt.
pupil = tests.iloc[[0, 0]].copy()
pupil.iloc[1, 3:6] = np.nan
guess, covariance = fa.posterior(pupil)
doubt = np.sqrt(covariance.diagonal(axis1=1, axis2=2))

cells = np.vectorize("{:+z.2f} ± {:.2f}".format)(guess, doubt).T.tolist()
rows = [
    [name, *row] for name, row in zip(["verbal", "spatial", "speed"], cells, strict=True)
]
show(Table(["factor", "all nine tests", "no word tests"], rows))
assert doubt.min() > 0.3
assert doubt[1, 0] > 0.9

# %%
# On this scale the whole school has a standard deviation of 1. So scores are too rough to rank
# two similar pupils, and without the word tests we know almost nothing of the verbal factor.
#
# What the model missed
# ---------------------
#
# A **residual** is a correlation in the data, less the one that the model implies. Large ones
# would mean that some tests share something that the factors leave out.

# Figure: Three factors leave no correlation as large as 0.05 unexplained.
plot.residuals(fa)
plt.show()

# %%
# The **χ² test** under the first table asks whether these residuals could be chance. If three
# factors were the whole truth, residuals this large would arise in only 3% of samples; that
# is its *p-value*. So three factors are not a perfect account of these tests.

sd = tests.std(ddof=0).to_numpy()
assert np.abs(tests.corr() - fa.get_covariance() / np.outer(sd, sd)).max(axis=None) < 0.05
assert round(fa.p_value_, 2) == 0.03

# %%
# How bad is the misfit?
# ----------------------
#
# No model is perfect, and with enough pupils the test rejects every one. So papers also report
# the *size* of the misfit. Let `T` be twice the log-likelihood that the model gives up, beside
# one that matches every correlation. Let `f` be its *degrees of freedom*: how many fewer
# parameters it has. If the model is true, `T` follows the χ² distribution and averages `f`.
# If not, the excess `T - f` grows in proportion to `N`, the number of pupils.
#
# The **RMSEA**, or root mean square error of approximation, divides that growth out:
#
# .. math::
#
#    \text{RMSEA} = \sqrt{\frac{\max(T - f,\, 0)}{N f}}.
#
# The **TLI**, or Tucker–Lewis index, says how far `T/f` has fallen towards 1 from `T_0/f_0`,
# its value with no factors:
#
# .. math::
#
#    \text{TLI} = \frac{T_0/f_0 - T/f}{T_0/f_0 - 1}.
#
# The **SRMR**, or standardised root mean square residual, is the typical size of a residual.

# Table: Each added factor improves every measure. Only three bring the misfit near zero.
fits = [covary.FactorAnalysis(M).fit(tests) for M in (1, 2, 3)]
rows = [[m.n_components, m.p_value_, m.rmsea_, m.tli_, m.srmr_] for m in fits]
show(Table(["factors", "p-value", "RMSEA", "TLI", "SRMR"], rows))

# %%

# Check: the formulas, and the claims below
T, T_0 = (
    2
    * 301
    * (multivariate_normal(tests.mean(), tests.cov(ddof=0)).logpdf(tests).mean() - s)
    for s in (fa.score(tests), covary.FactorAnalysis(0).fit(tests).score(tests))
)
assert np.isclose(fa.rmsea_, np.sqrt((T - 12) / (301 * 12)))
assert np.isclose(fa.tli_, (T_0 / 36 - T / 12) / (T_0 / 36 - 1))
passed = [(m.rmsea_ < 0.06, m.tli_ > 0.95, m.srmr_ < 0.08) for m in fits]
assert [all(three) for three in passed] == [False, False, True]

# %%
# A common rule calls a fit good if the RMSEA is under 0.06, the TLI over 0.95 and the SRMR
# under 0.08 (`Hu and Bentler, 1999 <https://doi.org/10.1080/10705519909540118>`_). Only three
# factors meet all of it. It is a rule of thumb, and no substitute for a look at the residuals.
#
# Questionnaires
# --------------
#
# Most tables of loadings come from questionnaires, which raise three more matters.
#
# **Some items are worded backwards**, like "I avoid parties" among items on being outgoing.
# Such a *reverse-keyed* item changes the sign of its own row, and nothing else in the model. So
# you need not reverse it before you fit, and −0.7 is as strong a loading as 0.7.

backwards = covary.FactorAnalysis(3, rotation="varimax").fit(
    tests.assign(cubes=-tests.cubes)
)
signs = np.where(tests.columns == "cubes", -1, 1)[:, None]
assert np.allclose(covary.align(signs * backwards.standardized_loadings_, L), L, atol=1e-4)

# %%
# **Answers come on a coarse scale**, and coarse answers correlate less than the opinions behind
# them. To see how much less, simulate 50,000 people's opinions on six items, each with a true
# loading of 0.70. Then cut each opinion into a few answers, and fit those.

# Table: Five answers shrink a loading a little. A lopsided yes or no shrinks it a lot.
rng = np.random.default_rng(0)
opinions = covary.LowRankGaussian(np.zeros(6), np.full((6, 1), 0.7), 0.51).sample(
    50_000, rng
)
answers = {
    "the opinion itself": opinions,
    "five points": np.digitize(opinions, [-1.5, -0.5, 0.5, 1.5]),
    "three points": np.digitize(opinions, [-0.5, 0.5]),
    "yes or no, half say yes": opinions > 0,
    "yes or no, a tenth say yes": opinions > np.quantile(opinions, 0.9),
}
found = [
    covary.FactorAnalysis(1).fit(Y).standardized_loadings_.mean() for Y in answers.values()
]
show(Table(["answer", "loading"], zip(answers, found, strict=True), digits=2))
assert np.all(np.diff(found) < 0)
assert np.allclose(found[:2] + found[-1:], [0.70, 0.67, 0.49], atol=0.01)

# %%
# With five points or more, read the table as it is. With fewer, fit *polychoric* correlations,
# which estimate those of the opinions. covary has none; :doc:`psych and lavaan </programs>` do.
#
# **The rules for the number of factors disagree**, because real items share many small things,
# such as a word or a neighbour on the page. Simulate 2,800 people's answers to 25 items, with
# five broad factors and thirty faint ones, and ask three rules.
# :doc:`Parallel analysis <plot_how_many_factors>` keeps the factors that beat pure noise. The
# *Bayesian information criterion*, or BIC, takes the count with the least `T - f \log N`. The
# χ² test takes the first that it does not reject.

broad = np.kron(np.eye(5), np.full((5, 1), 0.6))
W = np.hstack([broad, 0.08 * rng.normal(size=(25, 30))])
survey = covary.LowRankGaussian(np.zeros(25), W, 0.5).sample(2800, rng)

with warnings.catch_warnings(action="ignore", category=covary.HeywoodWarning):
    fits = {
        M: covary.FactorAnalysis(M, rotation="varimax").fit(survey) for M in range(4, 11)
    }
bic = {M: fit.chi_square_ - fit.dof_ * np.log(2800) for M, fit in fits.items()}
counts = {
    "parallel analysis": covary.parallel_analysis(survey).n_components,
    "BIC": min(bic, key=bic.get),
    "χ² test": "more than 10",
}
assert max(fit.p_value_ for fit in fits.values()) < 0.05
assert 5 <= counts["parallel analysis"] < counts["BIC"] < 10

# %%

# Table: Three rules give three answers. With so many people, even faint factors show.
show(Table(["rule", "factors"], [[rule, str(count)] for rule, count in counts.items()]))

# %%
# None is wrong: they ask how many factors *can be detected*, and you want those that *can be
# read*. So fit each count in the range, and keep the largest in which every factor has three or
# more loadings of at least 0.3.

# Table: Beyond five, no added factor has three large loadings.
solid = {
    M: np.sum(np.sum(abs(f.standardized_loadings_) >= 0.3, 0) >= 3) for M, f in fits.items()
}
rows = [[M, solid[M], fit.rmsea_] for M, fit in fits.items()]
show(Table(["factors fitted", "with three large loadings", "RMSEA"], rows))
assert max(solid.values()) == solid[5] == 5

# %%
# Here that is five. Report which rules you tried, and whether the story changes with one factor
# more.
#
# A recipe for your own table
# ---------------------------
#
# Put one example in each row and one variable in each column, and drop columns such as names
# and identity numbers. Leave missing values as NaN. You need not standardise.
#
# .. code-block:: python
#
#    table = pd.read_csv("yours.csv")
#    mine = covary.FactorAnalysis(
#        rotation="varimax"
#    ).fit(table)  # it counts the factors
#    print(mine.summary(sort=True))

mine = covary.FactorAnalysis(rotation="varimax").fit(tests)
assert len(mine.summary(sort=True).to_frame()) == 9
assert mine.n_components_ == 3

# %%
# Or paste it into :doc:`the workbench </workbench/table>`, with nothing to install.
# Then go through four checks:
#
# 1. Is :doc:`the number of factors <plot_how_many_factors>` right? See ``plot.scree(mine)``.
# 2. Are the residuals small? See ``plot.residuals(mine)``.
# 3. Did it warn of a *Heywood case*, a uniqueness of zero? Then suspect a duplicated variable,
#    or too many factors.
# 4. Does each factor have at least three large loadings? With fewer, it is poorly pinned down.
#
# What to remember
# ----------------
#
# - A standardised loading is a correlation; its square is a share of variance.
# - Columns name the factors. Rows give communalities and correlations.
# - Read the residuals before you believe the table. The χ² test says whether there is any
#   misfit; RMSEA, TLI and SRMR say how much.
# - On a questionnaire, a sign may be only wording, and coarse answers shrink the loadings.
