r"""
What does W encode?
===================

How the observed variables **move together**. In the model
`\mathbf y = \mathbf W \mathbf x + \boldsymbol\mu + \text{noise}`, with noise covariance
`\boldsymbol\Psi`,

.. math::

   \begin{aligned}
   \operatorname{Cov}(\mathbf y) &= \mathbf W \mathbf W^\top + \boldsymbol\Psi, \\
   \operatorname{Cov}(\mathbf y, \mathbf x) &= \mathbf W.
   \end{aligned}

Read it by **rows**: the covariance of two different variables is the dot product of their
rows. Or read it by **columns**: each says how far every variable moves when one factor
goes up by 1. For faces, a column is a way to change the mean face, not a face.

This needs codes of covariance `\mathbf I`. If you fitted the codes too, as for
:doc:`the nine faces <plot_nine_faces>`, rescale `\mathbf W` first.
"""

# Set-up: imports and the look of the figures
import matplotlib.pyplot as plt
import numpy as np
import sympy
from scipy.stats import ortho_group

import covary
from covary import Derivation, Table, plot, show
from covary.derivation import expectation

plot.use_style()
# sphinx_gallery_thumbnail_number = 6

# %%
# Section 12.2.4 of Bishop's *Pattern Recognition and Machine Learning* (PRML) calls the
# columns of `\mathbf W` **factor loadings** and the diagonal of `\boldsymbol\Psi`
# **uniquenesses**. This lesson earns both names.
#
# One factor, two variables
# -------------------------
#
# Start as small as possible, and take the means to be zero, since a mean does not change
# a covariance:
#
# .. math::
#
#    y_1 = w_1 x + e_1, \qquad y_2 = w_2 x + e_2.
#
# The covariance of two such variables is the expectation, or long-run average, `\mathbb E`
# of their product. We need only the model's assumptions. The factor has
# `\mathbb E[x^2] = 1`. Noise `e_d` has `\mathbb E[e_d^2] = \psi_d`. And `x`, `e_1` and `e_2`
# are independent, so a product of two different ones averages to 0.

# Set-up: the symbols, and those three rules
x, e_1, e_2, *constants = sympy.symbols("x e_1 e_2 w_1 w_2 psi_1", real=True)
symbols = [x, e_1, e_2, *constants, expectation(x, e_1, e_2)]
rules = {"E(x^2)": 1, "E(e_1^2)": "psi_1", "E(x*e_1)": 0, "E(x*e_2)": 0, "E(e_1*e_2)": 0}

# %%
# First, the covariance of `y_1` with `y_2`:

steps = Derivation("E((w_1*x + e_1) * (w_2*x + e_2))", symbols)
steps.equals("w_1*w_2*E(x**2) + w_1*E(x*e_2) + w_2*E(x*e_1) + E(e_1*e_2)", "multiply out")
steps.equals("w_1*w_2", "x has variance 1, and the other three are 0", given=rules)
show(steps)

# %%
# The noise has vanished. Two variables covary *only* because they share the factor. The
# noise survives in a variable's covariance with itself, its variance:

steps = Derivation("E((w_1*x + e_1)**2)", symbols)
steps.equals("w_1**2*E(x**2) + 2*w_1*E(x*e_1) + E(e_1**2)", "multiply out")
steps.equals("w_1**2 + psi_1", "a shared part and a unique part", given=rules)
show(steps)

# %%
# And the covariance of a variable with the factor is its loading:

steps = Derivation("E((w_1*x + e_1) * x)", symbols)
steps.equals("w_1*E(x**2) + E(x*e_1)", "multiply out")
steps.equals("w_1", "the same rules again", given=rules)
show(steps)

# %%
# Any number of each
# ------------------
#
# With matrices the steps are the same. The model is
# `\mathbf y = \mathbf W \mathbf x + \mathbf e`. The rules are now
# `\mathbb E[\mathbf x \mathbf x^\top] = \mathbf I`,
# `\mathbb E[\mathbf e \mathbf e^\top] = \boldsymbol\Psi` and
# `\mathbb E[\mathbf x \mathbf e^\top] = \mathbf 0`.

# Set-up: matrices of any size, and their rules
D, M = sympy.symbols("D M")
shapes = {"W": (D, M), "x": (M, 1), "y": (D, 1), "e": (D, 1), "Psi": (D, D)}
shapes |= {"R": (M, M), "A": (M, M)}
matrices = {name: sympy.MatrixSymbol(name, *shape) for name, shape in shapes.items()}
matrices |= {"I": sympy.Identity(M), "E": expectation(matrices["x"], matrices["e"])}

the_model = {"y": "W*x + e"}
unrelated = {"E(x*e.T)": 0}
variances = {"E(x*x.T)": "I", "E(e*e.T)": "Psi"}

# %%
# `\operatorname{Cov}(\mathbf y)` holds the covariance of every pair of variables:

steps = Derivation("E(y * y.T)", matrices)
steps.equals("E((W*x + e) * (W*x + e).T)", "put in the model", given=the_model)
steps.equals(
    "W*E(x*x.T)*W.T + E(e*e.T)", "multiply out; both cross terms are 0", given=unrelated
)
steps.equals("W*W.T + Psi", "the codes have covariance I, and the noise Ψ", given=variances)
show(steps)

# %%
# And `\operatorname{Cov}(\mathbf y, \mathbf x)` holds that of every variable with every factor:

steps = Derivation("E(y * x.T)", matrices)
steps.equals("W*E(x*x.T) + E(e*x.T)", "put in the model, and multiply out", given=the_model)
steps.equals("W", "the same rules again", given=variances | unrelated)
show(steps)

# %%
# Three variables, by hand
# ------------------------
#
# Let one factor drive three test scores, with loadings 0.9, 0.7 and 0.5. Choose the
# uniquenesses so that each score has variance 1. A million simulated pupils confirm both
# formulas.

W = np.array([[0.9], [0.7], [0.5]])
psi = np.array([0.19, 0.51, 0.75])

rng = np.random.default_rng(0)
X = rng.normal(size=(1_000_000, 1))
Y = X @ W.T + rng.normal(size=(len(X), 3)) * np.sqrt(psi)

C = W @ W.T + np.diag(psi)
assert np.allclose(Y.T @ Y / len(Y), C, atol=0.005)
assert np.allclose(Y.T @ X / len(Y), W, atol=0.005)

# %%

# Figure: `\mathbf W` makes every covariance between two tests. `\boldsymbol\Psi` adds only to
# the diagonal.
names = ["1", "2", "3"]
fig, axes = plot.figure(
    "Three 3 by 3 matrices: W times W transposed, plus the diagonal Psi, equals the covariance.",
    columns=3,
    height=2.5,
)
parts = {
    r"shared: $WW^\top$": W @ W.T,
    r"+ unique: $\Psi$": np.diag(psi),
    "= covariance": C,
}
for ax, (title, part) in zip(axes, parts.items(), strict=True):
    plot.matrix(ax, part, names, names, limit=1)
    ax.set(title=title, xlabel="test")
axes[0].set(ylabel="test")
plt.show()

# %%
# Every entry off the diagonal comes from `\mathbf W` alone: tests 1 and 2 have covariance
# `0.9 \times 0.7 = 0.63`. `\boldsymbol\Psi` only tops up the diagonal.
#
# Fitting runs this backwards. From the three covariances,
# `w_1^2 = (w_1 w_2)(w_1 w_3)/(w_2 w_3) = 0.63 \times 0.45 / 0.35 = 0.81`. We never saw the
# factor, and yet we have its loading.

fitted = covary.FactorAnalysis(1).fit_covariance(C, n_samples=1000)
print("fitted loadings:", *fitted.loadings_.ravel().round(3))
assert np.isclose(C[0, 1] * C[0, 2] / C[1, 2], 0.81)

# %%
# With two factors each row of `\mathbf W` is an arrow in a plane, and a covariance is the
# dot product of two arrows. The diagonal adds a uniqueness, which starts at 0.2.

# Explorer: Drag a row. Rows that point the same way make variables that move together.
show(covary.explorers.loadings())

# %%
# Is your W this W?
# -----------------
#
# Only if its codes have covariance `\mathbf I`. The joint MAP fit of
# :doc:`the last lesson <plot_nine_faces>`, which fits the codes along with `\mathbf W`, gives
# them whatever size balances the two priors. Say that their covariance is
# `\mathbf A \mathbf A^\top`. Then the last step towards `\operatorname{Cov}(\mathbf y)` goes
# differently:

steps = Derivation("W*E(x*x.T)*W.T + E(e*e.T)", matrices)
steps.equals(
    "W*A * (W*A).T + Psi",
    "the codes have covariance AAᵀ",
    given=variances | {"E(x*x.T)": "A * A.T"},
)
show(steps)

# %%
# So everything in this lesson is true of `\mathbf W \mathbf A`, and not of that `\mathbf W`. The
# difference can be large. Take :doc:`nine tests of 301 pupils <plot_reading_loadings>`, each
# scaled to variance 1, and fit three factors with a noise of `\sigma = 0.68`, which is what
# :class:`covary.PPCA` finds. For centred data the joint MAP is exact in one step: shrink each
# singular value by `\sigma^2`, and share it evenly between the codes and the loadings.

scores = covary.datasets.load_holzinger()
Y = (scores.data - scores.data.mean(axis=0)) / scores.data.std(axis=0)

U, s, Vt = np.linalg.svd(Y, full_matrices=False)
root = np.sqrt(s[:3] - 0.68**2)
X, W = U[:, :3] * root, Vt[:3].T * root

A = np.linalg.cholesky(np.cov(X.T, bias=True))
ppca = covary.PPCA(3).fit(Y)
versions = {"joint MAP: W": W, "rescaled: WA": W @ A, "PPCA": ppca.loadings_}
lengths = {name: np.sum(each**2, axis=1) for name, each in versions.items()}

print(f"standard deviation of the codes: {X.std():.2f}")
rows = [[name, each.min(), each.max()] for name, each in lengths.items()]
show(Table(["squared length of a row", "least", "most"], rows, digits=2))

# %%

# Figure: Joint MAP claims to explain many times the variance that a test has. Rescaled, it is
# near PPCA.
fig, axes = plot.figure(
    "Bars for the squared length of each test's row. For joint MAP they are six to ten times "
    "the test's whole variance. Rescaled, and for PPCA, all are below it.",
    columns=3,
    height=2.9,
    sharex=True,
    sharey=True,
)
for ax, (name, each) in zip(axes, lengths.items(), strict=True):
    colour = plot.COLOURS["wrong" if each.max() > 1 else "imq"]
    ax.barh(scores.feature_names, each, color=colour)
    ax.axvline(1, ls="--", lw=1, c=plot.COLOURS["ink"])
    ax.set(title=name, xticks=[0, 1, 5, 10])
ax.text(1.4, 4, "a test's whole\nvariance", va="center")
ax.invert_yaxis()
fig.supxlabel("squared length of the row", size="medium")
plt.show()

assert round(ppca.noise_variance_**0.5, 2) == 0.68
assert 6 < rows[0][1] < rows[0][2] < 10
assert np.all((lengths["PPCA"] < lengths["rescaled: WA"]) & (lengths["rescaled: WA"] < 1))

# %%
# A row's squared length is the shared part of a test's variance, so it cannot exceed 1. Joint
# MAP gives 6 to 10, because its codes are far too small and `\mathbf W` makes up for them.
# Rescaling mends that. The rows are then still a little longer than those of PPCA, since codes
# that are fitted soak up some of the noise. PPCA and factor analysis average over the codes,
# and from here on we use their `\mathbf W`.
#
# A column is a direction of change
# ---------------------------------
#
# Now let the variables be pixels, and fit nine factors to all the faces. Set factor `m` to
# `\pm 2` and the rest to 0, and the model draws the mean face plus or minus twice column `m`.

faces = covary.datasets.load_faces()
fa = covary.FactorAnalysis(9).fit(faces.data)
W, mu, psi = fa.loadings_, fa.mean_, fa.noise_variance_

# %%

# Figure: A column is the change from the mean face, one way or the other.
plot.face_rows(
    "Nine columns of W in red and blue, each between the mean face with twice that column "
    "added and the mean face with it taken away.",
    faces,
    {"mean + 2\n× column": mu + 2 * W.T, "column": W.T, "mean − 2\n× column": mu - 2 * W.T},
    signed=["column"],
    titles=[str(m) for m in range(1, 10)],
    unit="change in brightness per unit of the factor",
)
plt.show()

# %%
# Blue pixels brighten as the factor rises, and red ones darken. The mean plus or minus a column
# is a face. The column itself is the *difference* between faces, which is why it looks ghostly.
# Add up the columns, weighted by a photograph's code, and you rebuild it.

# Explorer: Each slider adds one column of `\mathbf W` to the mean face.
show(covary.explorers.face_mixer(fa, faces))

# %%
# A row says what a pixel moves with
# ----------------------------------
#
# Each pixel has a row of nine loadings. Take one pixel on the cheek, and dot its row with
# every other row. That should give its covariance with every other pixel. To compare the two
# maps we use their **correlation**: a covariance divided by both standard deviations, which
# lies between `-1` and 1.

side = faces.images.shape[1]
row, column = int(0.55 * side), int(0.22 * side)
pixel = row * side + column

centred = faces.data - mu
measured = centred.T @ centred[:, pixel] / len(centred)
rebuilt = W @ W[pixel]

others = np.arange(len(W)) != pixel
agreement = np.corrcoef(measured[others], rebuilt[others])[0, 1]
print(f"correlation between the two maps: {agreement:.2f}")
assert agreement > 0.9
neighbours = pixel + np.array([-side, -1, 1, side])
assert np.all(measured[neighbours] > rebuilt[neighbours])

# %%

# Figure: The rows of `\mathbf W` give back most of how the ringed pixel moves with the others.
fig = plot.face_rows(
    "The covariance of a cheek pixel with every pixel, measured and rebuilt from W. The two "
    "maps are nearly the same, and their difference is faint.",
    faces,
    {"": [measured, rebuilt, measured - rebuilt]},
    signed=[""],
    titles=["measured", "from rows of W", "difference"],
    unit="covariance with the marked pixel",
)
fig.axes[0].plot(column, row, "o", mfc="none", c=plot.COLOURS["gaussian"], ms=9, mew=2)
plt.show()

# %%
# Nine numbers for each pixel give back most of the map, and the same `\mathbf W` does so
# for every pixel at once. It falls short right beside the pixel: close neighbours share
# more than nine broad patterns can express.

# Explorer: Pick any pixel. The same `\mathbf W` gives its map too.
show(covary.explorers.pixel_covariance(fa, faces))

# %%
# What each pixel keeps to itself
# -------------------------------
#
# A pixel's variance is the squared length of its row plus its uniqueness `\psi_d`.

shared = np.sum(W**2, axis=1)
assert shared.sum() > psi.sum()
assert np.allclose(shared + psi, faces.data.var(axis=0), rtol=1e-3)
print(f"the factors explain {shared.sum() / (shared + psi).sum():.0%} of the variance")

# %%

# Figure: Most of the variance is shared. What is unique lies at the edges and in fine detail.
fig, axes = plot.figure(
    "Three maps of the face: total variance, the part shared through the factors, and the "
    "unique part that is left.",
    columns=3,
    height=2.5,
)
parts = {"variance": shared + psi, "= shared": shared, r"+ unique, $\psi_d$": psi}
for ax, (title, part) in zip(axes, parts.items(), strict=True):
    image = ax.imshow(part.reshape(side, side), "Blues", vmin=0, vmax=np.max(shared + psi))
    ax.set(title=title, xticks=[], yticks=[], frame_on=False)
fig.colorbar(image, ax=axes, label="variance", shrink=0.85)
fig.supxlabel(f"{faces.name} faces ({faces.credit})", size=9)
plt.show()

# %%
# The uniqueness map shows where the nine factors fail to explain the variation. "Noise" here
# means only *not shared*. It is largest at the edge of the picture, where the jaw or the hair
# meets the background, and it also marks real detail, such as the mouth.

# Check: where the uniqueness is large
unique = psi.reshape(side, side)
down, across = np.indices(unique.shape) / (side - 1)
mouth = (np.abs(down - 0.73) < 0.04) & (np.abs(across - 0.5) < 0.12)
inside = (np.abs(down - 0.5) < 0.4) & (np.abs(across - 0.5) < 0.3)
assert not inside.flat[psi.argmax()]
assert unique[mouth].mean() > 1.3 * unique[inside].mean()

# %%
# What does a factor mean?
# ------------------------
#
# It is easy to see what one expects in a ghostly image, so measure. For each photograph, take
# its overall brightness, and its left-right lighting: the mean of the left half less that of
# the right. Correlate each with the photograph's most probable code.

half = side // 2
measures = {
    "brightness": faces.data.mean(axis=1),
    "left-right": faces.images[..., :half].mean((1, 2))
    - faces.images[..., -half:].mean((1, 2)),
}


def correlations(codes):
    return np.corrcoef(list(measures.values()), codes.T)[:2, 2:]


codes = fa.transform(faces.data)
found = correlations(codes)
assert np.abs(found[0]).argmax() != np.abs(found[1]).argmax()
assert np.abs(found).max(axis=1).min() > 0.6

# %%

# Figure: Brightness and the direction of the light each have a factor that follows them.
fig, ax = plot.figure(
    "Correlations of nine factors with brightness and with left-right lighting. Each measure "
    "has one factor that it follows most closely.",
    height=1.7,
)
image = plot.matrix(ax, found, list(measures), range(1, 10), limit=1)
ax.set(xlabel="factor")
fig.colorbar(image, label="correlation", aspect=6)
plt.show()

# %%
# One factor follows brightness most closely, and another follows the direction of the
# light. Nobody told the model about lighting. It is simply a strong way in which many
# pixels move together.
#
# What the data cannot fix
# ------------------------
#
# Be careful with those names. Take any orthogonal matrix `\mathbf R`, a rotation or a
# reflection, so that `\mathbf R \mathbf R^\top = \mathbf I`. Use `\mathbf W \mathbf R` as the
# loadings, and the shared part of the covariance is

steps = Derivation("W*R * (W*R).T", matrices)
steps.equals("W * R * R.T * W.T", "a transpose reverses a product")
steps.equals("W * W.T", "R is orthogonal", given={"R * R.T": "I"})
show(steps)

# %%
# The columns of `\mathbf W \mathbf R` are quite different images. The covariance is the
# same, and so is the likelihood: the probability density that the model gives the data.

# Table: A rotation keeps the likelihood, and loses the factor that followed brightness.
R = ortho_group.rvs(9, random_state=0)

rows = []
for name, loadings in {"W": W, "WR": W @ R}.items():
    model = covary.LowRankGaussian(mu, loadings, psi)
    closest = np.abs(correlations(model.posterior(faces.data)[0])).max(axis=1)
    rows.append([name, model.log_density(faces.data).mean(), *closest])
show(Table(["loadings", "log-likelihood", *(f"best match to {m}" for m in measures)], rows))

assert np.isclose(rows[0][1], rows[1][1])
assert rows[1][2] < rows[0][2]

# %%
# The fit is exactly as good, and brightness is now spread over several factors. The data
# fix `\mathbf W \mathbf W^\top`, and so the lengths of the rows and the angles between them.
# They do not fix the columns, which come from a convention of the fitting program. This
# is why PRML declines to interpret single factors.
#
# What to remember
# ----------------
#
# - Rows of `\mathbf W` make covariances, by dot products. `\boldsymbol\Psi` keeps what each
#   variable has alone.
# - A column of `\mathbf W` is a direction of change from the mean.
# - Both readings need codes of covariance `\mathbf I`. Rescale a joint MAP fit first.
# - Name a factor only after measuring it, and remember that a rotation would rename it.
