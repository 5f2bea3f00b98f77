"""Deal or No Deal: its rules and referee, the negotiation workflow, the broker and the negotiator."""
