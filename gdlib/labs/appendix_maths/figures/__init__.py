"""Figures for the maths appendix."""
