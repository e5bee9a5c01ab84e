"""What a person does outside a review: deciding on findings, checking a setup, and measuring a model."""
