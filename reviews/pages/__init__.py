"""What Django serves as HTML."""
