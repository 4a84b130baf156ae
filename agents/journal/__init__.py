"""What a run has done and may still spend: its ledger, steps, budget and gates."""
