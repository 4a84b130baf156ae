"""Making the database ready, and reaching it from outside a request."""
