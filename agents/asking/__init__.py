"""What people asked for and decided: the request, its brief and plan, and reviewers' changes."""
