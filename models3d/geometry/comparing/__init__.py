"""What differs between two versions. All of it works in the common frame of `matching`, on the newer side."""
