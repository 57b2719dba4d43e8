"""Figures for lesson 11."""
