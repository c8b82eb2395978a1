"""Work taken elsewhere: the course's .mat of Thetas, ONNX, a report, and a script."""

from classlab.export.mat import to_mat
from classlab.export.onnx import to_onnx

__all__ = ["to_mat", "to_onnx"]
