"""Figures for lesson 07."""
