"""An explorer's static figure is drawn from its controls, so a default is said once."""

import matplotlib.pyplot as plt
import numpy as np
import pytest

import covary


def plotted(explorer):
    """The numbers behind the figure, without its text."""
    figure = explorer.figure()
    parts = []
    for ax in figure.axes:
        parts += [line.get_xydata() for line in ax.lines]
        parts += [image.get_array().filled(0) for image in ax.images]
    plt.close(figure)
    return np.concatenate([np.ravel(part) for part in parts]).tolist()


@pytest.mark.parametrize(
    ("name", "others"),
    [
        ("heat_map", {"kernel": "wae", "imq_c.c": 2}),
        ("sigma_gamma", {"length": 2, "gamma": 2}),
        ("c_epsilon", {"c": 3, "epsilon": 2}),
        ("match_wae", {"s": 2, "height": 1.2}),
        ("family", {"beta": 2, "half": 2}),
        (
            "same_kernel",
            {"first": "wae", "firstValue": 3, "second": "gaussian", "secondValue": 2},
        ),
        ("matern", {"nu": 2.5, "length": 2, "scaling": "fields.Matern"}),
        ("periodic_plane", {"form": "periodic", "length": 2, "point": [0, 1]}),
        ("mmd", {"point": [6], "half": 2}),
        ("conditioning", {"seen": 2, "rho": 0.1}),
        ("gaussian_process", {"kernel": "IMQ", "length": 2, "noise": 1, "seen": [0, 1]}),
        ("porting", {"length_scale": 1.5, "target": "scipy.gaussian"}),
        ("converter", {"length_scale": 1}),
        ("loadings", {"W": [1, 0, 0, 1, 1, 1], "psi2": 1}),
        ("rotation", {"angle": 20}),
        ("units", {"scale": 2, "noise": 2}),
        ("priors", {"angle": 20, "prior": "Gaussian"}),
        ("face_mixer", {"x1": 2}),
        ("pixel_covariance", {"pixel": [1, 2]}),
        ("fill_in", {"painted": [0]}),
        ("read_loadings", {"rotation": "varimax", "order": "sorted", "threshold": 0.4}),
    ],
)
def test_the_figure_follows_the_defaults(name, others):
    arguments = []
    if name in ("face_mixer", "pixel_covariance", "fill_in"):
        faces = covary.datasets.load_faces()
        arguments = [covary.PPCA(2).fit(faces.data), faces]
        arguments += [faces.data[:2]] * (name == "fill_in")
    if name == "read_loadings":
        arguments = [[[0.5, 0.3], [0.7, -0.4], [0.6, 0.5], [0.6, -0.5]]]
    explorer = getattr(covary.explorers, name)(*arguments)
    controls = {control["name"]: control for control in explorer.controls}
    before = plotted(explorer)
    for key, value in others.items():
        controls[key]["value"] = value
        after = plotted(explorer)
        assert after != before, key
        before = after
