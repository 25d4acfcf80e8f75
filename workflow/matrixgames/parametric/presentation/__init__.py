"""Formulas for people: as text, Markdown, LaTeX, HTML and figures."""
