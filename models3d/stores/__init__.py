"""The places where `models3d.store` can keep files."""
