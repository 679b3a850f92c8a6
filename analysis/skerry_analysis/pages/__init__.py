"""What a report says about a study, a run and a model."""
