"""What the tasks that count right answers share."""
