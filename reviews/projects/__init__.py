"""Projects, their versions, and the parts in them."""
