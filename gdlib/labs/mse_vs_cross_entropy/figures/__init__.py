"""Figures for lesson 08."""
