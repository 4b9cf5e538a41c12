"""Parts as data, with known features: `drawing` invents them, `building` makes them, `checking` marks them."""
