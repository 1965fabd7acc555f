"""Examples, batches, schedules and callbacks."""
