"""Figures for lesson 02."""
