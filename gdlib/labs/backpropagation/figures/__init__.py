"""Figures for lesson 15."""
