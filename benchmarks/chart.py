"""Draws pairs of bars as SVG."""

from html import escape

_WIDTH, _LABELS, _BARS, _ROW = 640, 170, 390, 24


def bar_chart(groups):
    """`groups` maps a title to rows of (label, value, value as shown). Each group's last row is Sidelight's."""
    parts, y = [], 0
    for title, rows in groups.items():
        y += _ROW + 8
        parts.append(f'<text x="12" y="{y - 6}" font-weight="600">{escape(title)}</text>')
        longest = max(value for _, value, _ in rows) or 1
        for row in rows:
            label, value, shown = row
            width, colour = round(_BARS * value / longest), "#b45309" if row is rows[-1] else "#a8a29e"
            parts.append(
                f'<text x="12" y="{y + 15}">{escape(label)}</text>'
                f'<rect x="{_LABELS}" y="{y + 2}" width="{width}" height="17" rx="2" fill="{colour}"/>'
                f'<text x="{_LABELS + width + 6}" y="{y + 15}">{escape(shown)}</text>'
            )
            y += _ROW
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y + 12}" font-family="sans-serif" '
            'font-size="13" fill="#1c1917"><title>Sidelight beside the usual methods</title>',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
