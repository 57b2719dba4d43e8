"""Figures for lesson 10."""
