"""What the rule files ask: which jobs there are, and what each depends on."""
