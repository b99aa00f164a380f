"""What each page shows: core results as figures and sentences, cached by their settings."""
