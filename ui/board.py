"""Fitted models on one plane with one probe: what every page with a map is built on."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from boundarylab.arrays import Floats
from boundarylab.errors import InputError
from boundarylab.figures.maps import map_picture
from boundarylab.figures.points import Probe
from boundarylab.figures.style import Trace
from boundarylab.maps.grids import decision_map, sweep_maps
from boundarylab.maps.planes import Plane, Slice, Span
from boundarylab.methods.encoding import Feature
from boundarylab.methods.parameters import Number
from ui import controls, dataset, memory, models, settings, show, views
from ui.evaluation.training import Training
from ui.map import Gestures, Sweep, show_map
from ui.views import View

_RESOLUTION = {1: (340, 264), 2: (300, 300)}  # by the number of panels
_SMALL, _SCRUBBED, _ALONG_ONE_AXIS = (220, 180), (200, 152), (800, 2)

_MOST_SWEPT_CLASSES = 12  # a sweep holds every class's posterior for every stop


@dataclass(frozen=True)
class Board:
    view: View
    models: dict[str, Any]  # fitted, by title
    slots: dict[str, str]  # by title, for the models that come from settings
    features: list[Feature]
    plane: Plane
    probe: Probe

    @classmethod
    def of_slots(cls, slots: list[str], view: View) -> "Board":
        """A model that cannot be fitted says why, and the others go on."""
        fitted, titles, refusals = {}, models.titles(slots, view.problem), []
        for slot, title in titles.items():
            try:
                fitted[title] = models.fitted(slot, view.problem)
            except InputError as error:
                refusals.append(f"{title} cannot be fitted. {error}")
        if not fitted:
            raise InputError("\n".join(refusals))
        if refusals:
            show.refusal("\n".join(refusals))
        return cls.of(
            fitted, view, {title: slot for slot, title in titles.items() if title in fitted}
        )

    @classmethod
    def of(cls, fitted: dict[str, Any], view: View, slots: dict[str, str] | None = None) -> "Board":
        """From remembered models that were fitted on the features of `view.problem`."""
        features = views.features_of(fitted.values())
        point = views.probe(view.problem, features)
        explained = {title: model.explain(point) for title, model in fitted.items()}
        plane = views.plane(view, features, point)
        return cls(view, fitted, slots or {}, features, plane, Probe(point, explained))

    def notes(self) -> list[str]:
        """The models' notes; one that only some of them have says whose it is."""
        owners: dict[str, list[str]] = {}
        for title, model in self.models.items():
            for note in model.notes_:
                owners.setdefault(note, []).append(title)
        return [
            note if len(titles) == len(self.models) else f"{' and '.join(titles)}: {note}"
            for note, titles in owners.items()
        ]

    def grids(self, overlay: bool = False, costs: Floats | None = None) -> dict[str, Any]:
        resolution = self._resolution(panels=1 if overlay else len(self.models))
        problem, zoom = self.view.problem, self._zoom()
        found = {}
        for at, (title, model) in enumerate(self.models.items()):
            options: dict[str, Any] = {"y": problem.y, "view": zoom, "costs": costs}
            compute = partial(decision_map, model, problem.X, self.plane, resolution, **options)
            inputs = model, self.plane, resolution, zoom, None if costs is None else list(costs)
            found[title] = memory.remember(f"grid {at}", inputs, compute)
        return found

    def show(
        self,
        key: str,
        *,
        overlay: bool = False,
        costs: Floats | None = None,
        extra: Sequence[Trace] = (),
        probe: bool = True,
        gestures: Gestures | None = None,
        height: str | None = None,
    ) -> None:
        """The map. `extra` marks go on every panel; `height` is in CSS."""
        grids = self.grids(overlay, costs)
        note = ""
        if self.view.kind == "refit":
            note = f"Refitted on these two of the {self.view.whole.X.shape[1]} features alone."
        odds = len(self.plane.axes) == 1 and controls.switched_on("odds")
        draw = partial(map_picture, overlay=overlay, log_odds=odds, extra=extra, note=note)
        show_map(
            draw(grids, probe=self.probe if probe else None),
            grids,
            key=key,
            space=self._space(),
            on_zoom=self._set_zoom,
            on_probe=self._move_probe if probe else None,
            sweep=self._sweep(grids, draw) if costs is None and not extra else None,
            gestures=gestures,
            height=height,
            caption=self._caption(),
        )

    def _caption(self) -> str:
        """The data and the split, which the sidebar shows and a saved figure would lack."""
        if not self.slots:
            return ""
        split = self.view.whole.words if isinstance(self.view.whole, Training) else ""
        return f"{dataset.loaded().name}. {split}"

    def _resolution(self, panels: int) -> tuple[int, int]:
        if len(self.plane.axes) == 1:
            return _ALONG_ONE_AXIS
        across, up = _RESOLUTION.get(panels, _SMALL)
        shrink = min(max(math.sqrt(self._affordable() / (across * up)), 0.1), 1)
        return round(across * shrink), round(up * shrink)

    def _affordable(self) -> int:
        """Slow models, such as a K in the thousands, get fewer cells."""
        on_slice = isinstance(self.plane, Slice)
        return min(models.affordable(model, on_slice) for model in self.models.values())

    def _space(self) -> str:
        """Names the axes and their data: a zoom holds for as long as these do."""
        return "; ".join(f"{axis.home[0]:.5g} to {axis.home[1]:.5g}" for axis in self.plane.axes)

    def _zoom(self) -> list[Span] | None:
        def parse(texts: list[str]) -> list[Span] | None:
            if texts[:1] != [self._space()]:
                return None
            ends = [controls.to_finite([text]) for text in texts[1:]]
            spans = list(zip(ends[::2], ends[1::2], strict=False))
            if len(spans) != len(self.plane.axes) or not all(
                1e-11 * max(abs(low), abs(high)) < high - low < math.inf for low, high in spans
            ):
                raise ValueError("each axis needs a lower and a higher end.")
            return spans

        return settings.read("zoom", None, parse)

    def _set_zoom(self, spans: list[Span] | None) -> None:
        settings.put("zoom", spans and [self._space(), *(end for span in spans for end in span)])

    def _move_probe(self, place: list[float], row: int | None) -> None:
        if row is not None:
            views.move_probe(self.view.problem.X.iloc[[row]].to_dict("records")[0])
            return
        point = self.plane.point(place)
        if not isinstance(self.plane, Slice):
            point = {name: settings.short(value) for name, value in point.items()}
        views.move_probe(point)

    def _sweep(self, grids: Mapping[str, Any], draw: Any) -> Sweep | None:
        """Maps for every stop of a slider, which the browser can flip through by itself."""
        (title, grid), *others = grids.items()
        model = grid.model
        if others or title not in self.slots or not model.swept:
            return None
        classes = len(getattr(model, "classes_", ()))
        if classes > _MOST_SWEPT_CLASSES or self._affordable() < math.prod(_SCRUBBED):
            return None
        declared = next(one for one in model.parameters if one.name == model.swept)
        assert isinstance(declared, Number)
        resolution = (400, 2) if len(self.plane.axes) == 1 else _SCRUBBED

        def pictures() -> list[Any]:
            swept = sweep_maps(grid, [int(stop) for stop in declared.stops], resolution)
            return [draw({title: each}, rows=False) for each in swept]

        fixed = model.get_params() | {model.swept: None}
        inputs = self.view.problem, self.plane, grid.view, type(model), fixed, draw.keywords
        return Sweep(f"{self.slots[title]}.{model.swept}", inputs, pictures)
