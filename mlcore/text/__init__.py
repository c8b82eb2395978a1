"""Text as data: messages, their words, and how each word pushes a model's answer."""
