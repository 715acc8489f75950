"""Pictures."""

import json
import os
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._certificate import Certificate
from ._checks import is_from, is_path, one_of, real, whole
from ._plot import Plot, draw
from ._solve import OUTCOME, Solving, solve
from ._sources import Object, Source


@dataclass(frozen=True, eq=False)
class Segmentation:
    """`mask` has each pixel's segment, from 0, or -1 for none. `scope` says if the bound is about superpixels.

    The other attributes are those of a `Result`.
    """

    status: str
    value: float
    bound: float
    gap: float | None
    mask: NDArray[np.int32] = field(repr=False)
    scope: str | None
    stopped_by: str
    notes: list[str]
    certificate: Certificate = field(repr=False)
    _source: Source = field(repr=False)

    def plot(self) -> Plot:
        """The similarities of the pixels or superpixels, segment by segment."""
        return draw(self._source, self.certificate, self.status, self.value, self.gap)


def picture(image: Any) -> Object:
    # The array of an image with a palette would hold its colours' numbers.
    pixels = np.asarray(
        image.convert("RGB") if is_from("PIL.Image", "Image", image) and image.mode in ("P", "1") else image
    )
    if pixels.dtype.kind in "fb" and pixels.size and 0 <= pixels.min() <= pixels.max() <= 1:
        pixels = np.rint(255 * pixels).astype(np.uint8)
    if pixels.dtype.kind not in "iu" or not pixels.size or not 0 <= pixels.min() <= pixels.max() <= 255:
        raise ValueError("image must hold whole numbers from 0 to 255, or real ones from 0 to 1")
    if pixels.ndim not in (2, 3):
        raise ValueError(f"image must have rows, columns and perhaps channels, but has the shape {pixels.shape}")
    return Object((0, 0), pixels=np.atleast_3d(pixels).astype(np.uint8))


def segment(
    image: Any,
    k: int,
    objective: str = "mean-weight",
    *,
    sigma_intensity: float | None = None,
    sigma_distance: float | None = None,
    radius: float | None = None,
    keep_shading: bool = False,
    method: str = "auto",
    time_limit: float | str | None = "auto",
    gap: float = 1e-4,
    prove: bool = True,
    random_state: Any = 0,
    n_jobs: int | None = None,
    verbose: bool = False,
) -> Segmentation:
    """The best `k` segments of a picture: an array, a Pillow image, or the path of a PNG or JPEG file.

    The objective is "mean-weight" or "normalized-cut". The similarity of two pixels falls with their difference
    in intensity and with their distance, as the two sigmas say, and is 0 from `radius` on. By default these suit
    the picture, and uneven light is taken off. The other parameters are those of `KMeans`.

    >>> planted.segment([[0, 0, 255, 255]] * 2, 2).mask.tolist()
    [[0, 0, 1, 1], [0, 0, 1, 1]]
    """
    source = Source((0, 0), given=os.fspath(image) if is_path(image) else picture(image), reading={"kind": "image"})
    assert source.data is not None
    kernel = json.loads(_native.default_kernel(source, bool(keep_shading)))
    given = {"sigma_intensity": sigma_intensity, "sigma_distance": sigma_distance, "radius": radius}
    kernel |= {name: real(name, value) for name, value in given.items() if value is not None}
    objective = one_of("objective", objective, ["mean-weight", "normalized-cut"])
    problem = {"name": "segment", "k": whole("k", k, 1), "objective": objective, "kernel": kernel}
    record = solve((source, problem), Solving(time_limit, prove, random_state, n_jobs, verbose, method, gap))
    mask = np.full(source.data.extent(), -1, np.int32)
    for label, pixels in enumerate(record["groups"]):
        mask.ravel()[pixels] = label
    return Segmentation(mask=mask, scope=record.get("scope"), _source=source, **{key: record[key] for key in OUTCOME})
