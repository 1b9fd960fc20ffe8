"""Rectangles, in points from the top left corner of the upright page."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        lefts, tops, rights, bottoms = zip(*boxes, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def centre_y(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap_x(self, other: "Box") -> float:
        """Negative for a gap."""
        return min(self.right, other.right) - max(self.left, other.left)

    def overlap_y(self, other: "Box") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def shared_area(self, other: "Box") -> float:
        return max(self.overlap_x(other), 0) * max(self.overlap_y(other), 0)

    def holds_centre_of(self, other: "Box") -> bool:
        return self.left <= other.centre_x <= self.right and self.top <= other.centre_y <= self.bottom

    def is_centred_in_any(self, boxes: Iterable["Box"]) -> bool:
        return any(box.holds_centre_of(self) for box in boxes)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)
