"""Measuring a lens or a profile: labelled cases go through the real review, and code scores what comes out."""
