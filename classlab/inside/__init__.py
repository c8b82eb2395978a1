"""What goes on inside each family of models, as figures that need no Streamlit.

A model's entry in the catalog names its module here. Each such module has:

    view(focus) -> list[Panel]            its figures, for a model and a chosen example
    glance(pipeline) -> (title, html)     one small picture of a model of images
    glance_with_rows(pipeline, train)     optional: in its place, while the rows are at hand
    learnt(focus) -> Panel                optional: what can be shown of it without any rows
    workings(pipeline, plane) -> svg      optional: drawn over its boundary, under WORKINGS_TITLE

`subject` has the values that they share, `parts` their common figures, and `page` puts them
together for Train, the report and notebooks.
"""
