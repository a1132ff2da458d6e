"""A grid as one small transparent PNG, which paints far faster than a heatmap."""

import base64
import io
from typing import Any

import numpy as np
from PIL import Image

from boundarylab.arrays import Floats, Ints
from boundarylab.figures.style import ACCENT, class_rgb
from boundarylab.maps.grids import DecisionMap, Grid, ValueMap, disagreement

# Viridis at five even steps.
VALUE_SCALE = ((68, 1, 84), (59, 82, 139), (33, 145, 140), (94, 201, 98), (253, 231, 37))
DISPUTED = tuple(bytes.fromhex(ACCENT[1:]))


def posterior_shading(grid: DecisionMap) -> dict[str, Any]:
    """The predicted class's colour, paler where its posterior is lower."""
    classes = len(grid.classes)
    shades = min(256 // classes, 40)
    by_class = np.moveaxis(grid.posterior, -1, 0)
    if grid.costs is None:
        top = by_class.max(axis=0)
    else:
        weighted = by_class * grid.costs[:, None, None]
        top = weighted.max(axis=0) / weighted.sum(axis=0).clip(min=1e-300)
    least = max(1 / classes, 0.2)
    top -= least
    top *= (shades - 1) / (1 - least)
    cells = (
        top.round().clip(0, shades - 1).astype(np.uint8) + grid.winners.astype(np.uint8) * shades
    )
    opacities = 255 * (0.04 + 0.27 * np.linspace(0, 1, shades) ** 1.3)
    colours = np.repeat([class_rgb(code) for code in range(classes)], shades, axis=0)
    return _image(grid, cells, np.column_stack([colours, np.tile(opacities, classes)]))


def value_shading(grid: ValueMap, low: float, high: float) -> dict[str, Any]:
    cells = (255 * (grid.predicted - low) / (high - low or 1)).round().clip(0, 255)
    steps = np.linspace(0, 255, len(VALUE_SCALE))
    channels = [np.interp(np.arange(256), steps, channel) for channel in np.transpose(VALUE_SCALE)]
    return _image(grid, cells, np.column_stack([*channels, np.full(256, 140)]))


def dispute_shading(maps: list[DecisionMap]) -> dict[str, Any]:
    """A faint class colour where the models agree, and stripes where they do not."""
    grid, classes = maps[0], len(maps[0].classes)
    disputed = grid.spread_out(disagreement(maps))
    stripes = np.add.outer(*map(np.arange, disputed.shape)) % 6 < 2
    cells = np.where(disputed, classes + stripes, grid.spread_out(grid.winners))
    colours = [(*class_rgb(code), 30) for code in range(classes)]
    return _png(grid, cells, np.array([*colours, (*DISPUTED, 50), (*DISPUTED, 125)]))


def _image(grid: Grid, cells: Ints | Floats, palette: Floats) -> dict[str, Any]:
    return _png(grid, grid.spread_out(cells), palette)


def _png(grid: Grid, cells: Ints | Floats, palette: Any) -> dict[str, Any]:
    image = Image.fromarray(np.ascontiguousarray(cells[::-1], dtype=np.uint8))
    image.putpalette(palette.astype(np.uint8).tobytes(), "RGBA")
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=1)
    x, y = grid.drawn(0)[0], grid.drawn(1)[0]
    step_x, step_y = float(x[1] - x[0]), float(y[1] - y[0]) if len(y) > 1 else 1
    return {
        "source": "data:image/png;base64," + base64.b64encode(file.getvalue()).decode(),
        "x": float(x[0]) - step_x / 2,
        "y": float(y[-1]) + step_y / 2,
        "sizex": step_x * len(x),
        "sizey": step_y * len(y),
        "sizing": "stretch",
        "layer": "below",
    }
