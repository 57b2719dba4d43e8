"""Figures for lesson 05."""
