"""The quality gate's profiles and reports."""
