"""The threshold to drag, as a component of the page."""

import json

import streamlit as st

from classlab.evaluate.views import threshold
from classlab.ui.evaluate.case import Case
from mlcore.data.datasets import ASSETS

_SCRIPT = (ASSETS / "threshold.js").read_text(encoding="utf-8")


def tab(case: Case) -> None:
    if models := case.models():
        table = threshold.figure(models, case.k) | {"id": f"{hash(case.subject)} {case.k}"}
        mount = st.components.v2.component(
            "classlab_threshold",
            html='<div class="cl-figure"></div>',
            js=_SCRIPT,
            isolate_styles=False,
        )
        mount(key="threshold", data=json.dumps(table).encode())
