"""Reading a request into its brief."""
