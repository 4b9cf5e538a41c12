"""Webhooks: the outbox, and the thread that empties it."""
