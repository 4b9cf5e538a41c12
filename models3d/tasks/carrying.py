"""Carrying marks from one version to another."""
