"""The findings as HTML, which the page and the report share."""
