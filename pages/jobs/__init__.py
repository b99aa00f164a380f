"""Background work that all visitors share."""
