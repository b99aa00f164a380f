"""The residual network, its algebra, the max tree and the saved form."""
