"""Our models beside scikit-learn's, on one split."""
