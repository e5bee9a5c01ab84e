"""Measuring lenses and models against labelled cases."""
