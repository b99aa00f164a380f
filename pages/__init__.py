"""The app: one script a page, and the packages that they share."""
