"""Text, HTML, Markdown, LaTeX, SVG and DOT. These modules draw plain values and know no model."""
