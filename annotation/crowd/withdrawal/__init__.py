"""An annotator's withdrawal, and the erasure of what is stored about them."""
