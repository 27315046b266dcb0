"""Losses, barriers, bodies and algorithms that are written in Python."""
