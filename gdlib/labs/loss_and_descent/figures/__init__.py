"""Figures for lesson 01."""
