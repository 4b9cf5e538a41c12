"""Budgets for drawing."""
