"""Results in forms that leave the dashboard."""
