"""Figures for lesson 04."""
