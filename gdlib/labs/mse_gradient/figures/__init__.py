"""Figures for lesson 03."""
