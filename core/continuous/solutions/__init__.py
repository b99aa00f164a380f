"""f* and Q*, and the losses and policies by which a Q function is judged."""
