"""Fine-tuning and distillation, on torch."""
