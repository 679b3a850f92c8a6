"""Figures, each at the width of a phone or of half a laptop page."""
