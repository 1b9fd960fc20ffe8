"""Finds what text flows round: a quotation, a caption or a picture set across a gutter."""

from collections.abc import Sequence

from ocr.layout.gutters import Piece

_MOST_PIECES = 250
# In type sizes.
_FLANK_GAP = 5
_LEAST_COLUMN = 6


def insets_among(pieces: Sequence[Piece], size: float) -> list[Piece]:
    if len(pieces) > _MOST_PIECES:
        return []
    prose = [piece for piece in pieces if piece.is_prose]
    return [piece for piece in pieces if _is_inset(piece, prose, size)]


def _is_inset(piece: Piece, prose: Sequence[Piece], size: float) -> bool:
    """It has a column on either side, and both are wider above or below it."""
    box = piece.box
    beside = [other for other in prose if other is not piece and other.box.overlap_y(box) > 0]
    margin, reach = _LEAST_COLUMN * size, _FLANK_GAP * size
    lefts = [o.box for o in beside if o.box.left < box.left - margin and box.left - reach < o.box.right < box.right]
    rights = [o.box for o in beside if o.box.right > box.right + margin and box.left < o.box.left < box.right + reach]
    if not lefts or not rights:
        return False
    inside = [other.box for other in prose if other is not piece and other.box.overlap_x(box) > 0]
    from_left = any(abs(wide.left - lefts[0].left) < 2 * size and wide.right < box.right for wide in inside)
    return from_left and any(abs(wide.right - rights[0].right) < 2 * size and wide.left > box.left for wide in inside)
