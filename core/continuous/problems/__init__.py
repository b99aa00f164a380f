"""What is to be solved: rewards and their Barron norms, flows, and the transitions drawn from them."""
