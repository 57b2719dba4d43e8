"""Figures for lesson 12."""
