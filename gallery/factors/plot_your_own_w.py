r"""
What does my own W say?
=======================

It says **which variables go together**, and **how much of each** the factors explain. It never
says what a factor *is*. To hear it, hand over `\mathbf W` with whatever came with it, turn it
to simple axes (*varimax*), and print it:

.. code-block:: python

   mine = covary.Loadings(W, noise, codes=X)
   print(mine.rotate("varimax").summary())

Only `\mathbf W` is needed. With each variable's noise variance it can say more. If you fitted
each example's factors too, its *codes* `\mathbf X`, give them, or its scale is wrong. If its
factors are correlated, give their correlations, or its rows are misread.
"""

# Set-up: imports and the look of the figures
import jax
import matplotlib.pyplot as plt
import numpy as np
import numpyro
import numpyro.distributions as dist
import pandas as pd
from numpyro.infer import SVI, Trace_ELBO
from numpyro.infer.autoguide import AutoDelta
from numpyro.optim import Adam

import covary
from covary import Table, plot, show

plot.use_style()
# sphinx_gallery_thumbnail_number = 3

# %%
# Your pictures
# -------------
#
# A camera watches the front of a house for 300 evenings. Each picture is 18 pixels high and 30
# wide, and shows eight windows. We made these pictures, so we know what the camera cannot see:
# the house holds three flats, and each flat's windows brighten and dim together. Can
# `\mathbf W` tell which windows belong to which flat?

# Set-up: the pictures. For your own, give any array of shape (N, height, width), from 0 to 1.
rng = np.random.default_rng(0)
plan = np.array([[1, 1, 2, 3], [2, 3, 3, 1]])  # the flat behind each window
pane = np.pad(np.ones((5, 5)), [(2, 2), (1, 1)])
flat = np.pad(np.kron(plan, pane), [(0, 0), (1, 1)]).astype(int)  # 0 is the wall
light = np.column_stack([np.full(300, 0.2), rng.normal(0.55, [0.17, 0.13, 0.1], (300, 3))])
pictures = (light[:, flat] + rng.normal(0, 0.05, (300, *flat.shape))).clip(0, 1)

# %%

# Figure: Five of the 300 evenings. It is hard to see by eye which windows go together.
N, *shape = pictures.shape
Y = pictures.reshape(N, -1)  # one picture to a row
assert pictures.shape == (300, 18, 30)

plot.face_rows(
    "Five grainy pictures of a wall with two rows of four windows, lit to different degrees.",
    shape,
    {"": Y[:5]},
    titles=[f"day {n}" for n in range(1, 6)],
)
plt.show()

# %%
# Your fit
# --------
#
# Fit :doc:`the linear factor model <plot_linear_factor_model>` as most people first do in
# NumPyro: find the most probable loadings `\mathbf W`, mean `\boldsymbol\mu` and codes
# `\mathbf X` all at once. We are not supposed to know that there are three flats, so ask for
# four factors.


def model(Y, M):
    N, D = Y.shape
    W = numpyro.sample("W", dist.Normal().expand([D, M]).to_event())
    mu = numpyro.sample("mu", dist.Normal(Y.mean(axis=0)).to_event())
    X = numpyro.sample("X", dist.Normal().expand([N, M]).to_event())
    numpyro.sample("Y", dist.Normal(X @ W.T + mu, 0.3).to_event(), obs=Y)


@jax.jit  # compile the whole run, once
def fit(Y):
    guide = AutoDelta(model)
    svi = SVI(model, guide, Adam(lambda step: 0.3 * 0.996**step), Trace_ELBO())
    run = svi.run(jax.random.key(0), 1200, Y, 4, progress_bar=False)
    return [guide.median(run.params)[name] for name in ("W", "mu", "X")]


W, mu, X = jax.device_get(fit(Y))
assert np.isclose(np.sum(W**2), np.sum(X**2), rtol=0.02)  # as at every optimum

# %%

# Figure: As fitted, the columns of `\mathbf W` mix the flats, and have some speckle too.
plot.face_rows(
    "Four columns of W as pictures. Each shows most of the windows, in shades of red and blue.",
    shape,
    {"": W.T},
    signed=[""],
    titles=[f"column {m}" for m in range(1, 5)],
)
plt.show()

# %%
# This fit has converged. But two things stand between it and a reading: its scale and
# its axes.
#
# First, correct the scale
# ------------------------
#
# A row of `\mathbf W` gives a pixel's variance only if the codes have variance 1, and
# :doc:`fitted codes do not <plot_nine_faces>`. Given the codes, :class:`covary.Loadings`
# multiplies `\mathbf W` by the square root of their covariance, which puts that right. Give it
# the noise too: the variance, in each pixel, of what the fit has missed.
#
# .. code-block:: python
#
#    noise = (Y - X @ W.T - mu).var(axis=0)
#    mine = covary.Loadings(W, noise, codes=X)

noise = (Y - X @ W.T - mu).var(axis=0)
mine = covary.Loadings(W, noise, codes=X)

# %%

# Table: Once corrected, the rows of `\mathbf W` give the variance that the pictures have.
windows = flat.ravel() > 0
variances = {
    "the pictures": Y.var(axis=0),
    "W as fitted, and the noise": np.sum(W**2, axis=1) + noise,
    "W corrected, and the noise": mine.variance,
}
rows = [[name, variance[windows].mean()] for name, variance in variances.items()]
show(Table(["according to", "variance of a window's pixel"], rows))
assert rows[1][1] > 5 * rows[0][1]
assert np.allclose(mine.variance, Y.var(axis=0), rtol=0.02)

# %%
# The decoder of a linear :doc:`autoencoder <plot_autoencoders>` needs the same correction. A
# fit that integrates the codes out, such as :class:`covary.FactorAnalysis`, needs none, so do
# not give it its scores.
#
# Then turn the axes
# ------------------
#
# The optimiser stopped at whichever :doc:`rotation <plot_rotation>` lay nearest its random
# start. Varimax turns to the one in which each pixel has as few large loadings as it can.

# Figure: Turned, each of three columns is one flat. The fourth holds next to nothing.
turned = mine.rotate("varimax")
plot.face_rows(
    "Four columns of W after varimax. The first shows three windows, the second three others, "
    "the third the remaining two, and the fourth is blank.",
    shape,
    {"": turned.loadings.T},
    signed=[""],
    titles=[f"factor {m}" for m in range(1, 5)],
)
plt.show()

# %%

# Check: each factor is one flat, and the fourth is faint
large = np.abs(turned.standardized_loadings) > 0.5
assert np.array_equal(large, flat.reshape(-1, 1) == [1, 3, 2, 4])
assert np.sum(turned.loadings[:, 3] ** 2) < 0.01 * np.sum(turned.loadings**2)

# %%
# Each column is now a switch. Move a slider, and one flat's lights go up or down.

# Explorer: Three sliders each work one flat's windows. The fourth stirs only noise.
show(covary.explorers.face_mixer(turned, shape=shape, mean=mu))

# %%
# A pixel's *communality* is the share of its variance that the factors explain.

# Table: The factors explain most of each window, and none of the wall.
places = {
    "factor 1's windows": 1,
    "factor 2's windows": 3,
    "factor 3's windows": 2,
    "wall": 0,
}
rows = [
    [name, turned.communalities[flat.ravel() == k].mean()] for name, k in places.items()
]
show(Table(["pixels", "communality"], rows, digits=2))
assert min(row[1] for row in rows[:3]) > 0.75
assert rows[3][1] < 0.03

# %%
# **What this** `\mathbf W` **says:** the eight windows fall into three groups that brighten
# together, though they are not neighbours. The wall goes with nothing, and three factors are
# enough. It does not say "flats". Three families, three fuses or three timers would give the same
# `\mathbf W`.
#
# A table from print
# ------------------
#
# Now suppose that you have no data at all, only a table. This one is for six tests taken by 112
# people (Smith and Stanley, 1983), as R's ``factanal`` gives it with *promax*, a rotation that
# lets the factors correlate. Type it with one row for each variable. Where print leaves a small
# loading blank, write 0.
#
# .. code-block:: python
#
#    table = pd.DataFrame({
#        "general": [0.36, 0.47],
#        "picture": [-0.06, 0.67],
#        "blocks": [-0.09, 0.93],
#        "maze": [-0.05, 0.51],
#        "reading": [1.02, -0.10],
#        "vocab": [0.81, 0.01],
#    }).T
#    Phi = [[1, 0.56], [0.56, 1]]
#    printed = covary.Loadings(
#        table, factor_correlation=Phi
#    )

# Table: The summary adds each test's communality, and says in words what the numbers show.
table = pd.DataFrame(
    [
        [0.36, 0.47],
        [-0.06, 0.67],
        [-0.09, 0.93],
        [-0.05, 0.51],
        [1.02, -0.10],
        [0.81, 0.01],
    ],
    ["general", "picture", "blocks", "maze", "reading", "vocab"],
)
printed = covary.Loadings(table, factor_correlation=[[1, 0.56], [0.56, 1]])
show(printed.summary(sort=True))

# %%
# Do not leave out the factors' correlation. It is often in a footnote, and without it the rows
# do not add up. A row `(a, b)` on factors that correlate at `\phi` has the communality
# `a^2 + b^2 + 2ab\phi`. That is how *reading* can have a loading above 1.

# Table: Without the correlation, general loses a third of its share, and reading has over 1.
a, b = table.to_numpy().T
rows = zip(table.index, a**2 + b**2, printed.communalities, strict=True)
show(Table(["test", "a² + b²", "communality"], rows, digits=2))

assert np.allclose(printed.communalities, a**2 + b**2 + 2 * a * b * 0.56)
assert printed.communalities[4] < 1 < a[4] ** 2 + b[4] ** 2
assert printed.communalities[0] > 1.5 * (a[0] ** 2 + b[0] ** 2)

# %%
# The author chose promax and you need not. Try the other rotations, and trust the sentences
# that stay.

# Explorer: The loadings change with the rotation. The communalities and the two groups do not.
show(covary.explorers.read_loadings(printed, threshold=0.3))

# %%

# Check: the reading below holds under each rotation that simplifies
for name in ("varimax", "promax", "oblimin"):
    again = printed.rotate(name)
    groups = {tuple(table.index[abs(column) >= 0.3]) for column in again.loadings.T}
    assert groups == {
        ("general", "reading", "vocab"),
        ("general", "picture", "blocks", "maze"),
    }
    assert covary.compare_loadings(printed, again).same
assert table.index[printed.communalities < 0.3].tolist() == ["maze"]
assert 0.2 < printed.communalities[3] < 0.25

# %%
# **What this** `\mathbf W` **says:** *reading* and *vocab* go together, and so do *blocks*,
# *picture* and *maze*. The *general* test draws on both groups, and people who do well in one
# group tend to do well in the other. Three quarters of *maze* is its own affair. To call the
# groups "words" and "shapes" is your step, taken from what you know of the tests.
#
# To read a table of your own with nothing installed, paste it into
# :doc:`the workbench </workbench/table>`.
#
# What a table cannot say
# -----------------------
#
# - **Whether the model fits.** That takes the data or their correlations, for
#   :doc:`the residuals <plot_reading_loadings>`.
# - **How sure each number is.** With 112 people, the second decimal is noise.
# - **What the factors are, or whether they cause anything.**
#
# What to remember
# ----------------
#
# - One row for each variable, one column for each factor. scikit-learn's ``components_`` needs
#   transposing.
# - Bring what came with `\mathbf W`: the noise, the factors' correlations, and any codes that
#   were fitted along with it.
# - Correct the scale, turn the axes, and only then read. No rotation moves a communality.
