"""Prints the scikit-learn and scikit-image results that the audit's tests are held to.

    python bench/reference_scores.py > audit/src/test/resources/reference.json
"""

import json

import numpy as np
from skimage import metrics as image_metrics
from sklearn import cluster, metrics, mixture

rng = np.random.default_rng(0)


def image_case(shape):
    a = rng.random(shape).round(2)
    b = (a + rng.normal(0, 0.15, shape)).clip(0, 1).round(2)
    return {
        "shape": shape,
        "a": a.ravel().tolist(),
        "b": b.ravel().tolist(),
        "mse": image_metrics.mean_squared_error(a, b),
        "psnr": image_metrics.peak_signal_noise_ratio(a, b, data_range=1),
        "ssim": image_metrics.structural_similarity(a, b, data_range=1, channel_axis=0),
    }


def label_case(count, classes):
    truth = rng.integers(classes, size=count)
    guesses = np.where(rng.random(count) < 0.5, truth, rng.integers(classes, size=count))
    scores = (rng.normal(size=count) + (truth == 0)).round(1)
    return {
        "truth": truth.tolist(),
        "guesses": guesses.tolist(),
        "scores": scores.tolist(),
        "ari": metrics.adjusted_rand_score(truth, guesses),
        "balanced": metrics.balanced_accuracy_score(truth, guesses),
        "auc": metrics.roc_auc_score(truth == 0, scores),
    }


def cluster_case():
    """Three blobs of unequal size and shape that touch, so that the methods disagree."""
    blobs = [((0, 0), (2.2, 0.5), 120), ((1, 4), (0.8, 0.9), 70), ((7, 3), (1, 1.6), 60)]
    points = rng.permutation(np.vstack([rng.normal(c, s, (n, 2)) for c, s, n in blobs])).round(3)
    methods = {
        "K_MEANS": cluster.KMeans(3, n_init=10, random_state=0),
        "SPECTRAL": cluster.SpectralClustering(3, affinity="nearest_neighbors", random_state=0),
        "GAUSSIAN_MIXTURE": mixture.GaussianMixture(3, random_state=0),
        "BIRCH": cluster.Birch(n_clusters=3),
        "HDBSCAN": cluster.HDBSCAN(copy=True),
    }
    groups = {name: (method.fit_predict(points) + 1).tolist() for name, method in methods.items()}
    return {"points": points.tolist(), **groups}


print(json.dumps({
    "images": [image_case([1, 9, 12]), image_case([3, 8, 7])],
    "labels": [label_case(40, 2), label_case(60, 5)],
    "clusters": cluster_case(),
}, separators=(",", ":")))
