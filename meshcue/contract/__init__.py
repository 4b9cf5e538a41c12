"""Every operation, message, error code and limit, declared once. Imports only pydantic."""
