"""A download works even if the page is being redrawn when it is clicked.

Streamlit gives a download button a new id at each redraw, and forgets the old id as soon as any
tab's redraw ends, although the browser may still show the old button. It drops the finished file
just as hastily. It has no setting for either, so two of its parts are replaced here.
"""

import asyncio
from collections.abc import Set
from time import monotonic

from streamlit import runtime
from streamlit.proto.BackMsg_pb2 import BackendOperationRequest
from streamlit.proto.ForwardMsg_pb2 import BackendOperationResponse
from streamlit.runtime import app_session
from streamlit.runtime.backend_operation_handler import DeferredFileHandler
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.media_file_storage import MediaFileStorage, MediaFileStorageError

GRACE = 60  # Seconds. Longer than a redraw takes on a busy server, or a request on a slow network.
OUT_OF_DATE = "The page was out of date. Please click again."


class _Unused:
    """Since when each thing has not been on any page."""

    def __init__(self) -> None:
        self._since: dict[str, float] = {}

    def overdue(self, ids: Set[str]) -> set[str]:
        """Of all that are unused now, those that have been so for long."""
        now = monotonic()
        self._since = {id: self._since.get(id, now) for id in ids}
        return {id for id, since in self._since.items() if now - since > GRACE}


class PatientFiles(MediaFileManager):
    """Keeps buttons and their files for a while after they have left the page."""

    def __init__(self, storage: MediaFileStorage) -> None:
        super().__init__(storage)
        self._unused_files, self._unused_buttons = _Unused(), _Unused()

    def _get_inactive_file_ids(self) -> set[str]:
        return self._unused_files.overdue(super()._get_inactive_file_ids())

    def _remove_orphaned_deferred_callables(self) -> None:
        shown = {id for tab in self._files_by_session_and_coord.values() for id in tab.values()}
        for id in self._unused_buttons.overdue(self._deferred_callables.keys() - shown):
            self._drop_deferred_id(id)


class Clicks(DeferredFileHandler):
    """Answers a click with the file's address, or with a sentence to show under the button."""

    async def handle(
        self, request: BackendOperationRequest, session_id: str
    ) -> BackendOperationResponse:
        make, id = self._get_media_file_mgr().execute_deferred, request.deferred_file.file_id
        response = BackendOperationResponse(request_id=request.request_id)
        try:
            response.deferred_file.url = await asyncio.to_thread(make, id)
        except MediaFileStorageError as error:  # It has no cause for a button of before a restart.
            from classlab.runtime import failures  # It loads NumPy, which must wait at the start.

            cause = error.__cause__
            response.error_msg = failures.report(cause) if cause else OUT_OF_DATE
        return response


def install() -> None:
    """Call this as the server starts, before any tab connects."""
    server = runtime.get_instance()
    server._media_file_mgr = PatientFiles(server.media_file_mgr._storage)
    vars(app_session)["DeferredFileHandler"] = Clicks
