"""Reading what people type and save, and refusing the rest."""
