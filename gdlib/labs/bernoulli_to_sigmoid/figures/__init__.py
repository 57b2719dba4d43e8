"""Figures for lesson 06."""
