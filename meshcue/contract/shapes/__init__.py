"""What is asked and said about geometry."""
