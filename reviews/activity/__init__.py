"""What is going on: events, wake-ups, presence and jobs."""
