"""The clients of the load benchmark."""
