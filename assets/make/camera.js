// The camera. It runs only while a view of it is on the page, and the tab can be seen.
const FRAME_SIDE = 224, FRAME_QUALITY = 0.85; // The picture network's own size.
const CAMERA_FAULTS = {
  NotAllowedError: "The browser was not allowed to use the camera: allow it beside the address bar, or add pictures from files.",
  NotFoundError: "No camera was found: plug one in, or add pictures from files.",
  NotReadableError: "The camera could not be started: close any other program that is using it.",
  Insecure: "Browsers offer the camera only on https or on this computer’s own address: add pictures from files here, which on a phone can be taken on the spot.",
  Ended: "The camera has stopped: it may have been unplugged.",
};

function makeCamera(root, onFault) {
  const canvas = Object.assign(document.createElement("canvas"), { width: FRAME_SIDE, height: FRAME_SIDE });
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  let stream = null, running = false, turn = 0, device;
  const fail = (name) => onFault(CAMERA_FAULTS[name] ?? CAMERA_FAULTS.NotReadableError);
  const cameras = async () => (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");

  async function begin() {
    if (!navigator.mediaDevices) return fail("Insecure");
    const mine = turn, which = device ? { deviceId: { exact: device } } : { facingMode: "user" };
    try {
      const opened = await navigator.mediaDevices.getUserMedia({ video: { width: 640, height: 480, ...which } });
      const [track] = opened.getVideoTracks();
      if (mine !== turn) return track.stop(); // Its view was closed while the browser asked.
      stream = opened;
      track.onended = () => fail("Ended");
      root.dataset.mirrored = track.getSettings().facingMode !== "environment";
      attach();
      root.dataset.cameras = (await cameras()).length > 1 ? "several" : "one";
    } catch (error) {
      device = undefined;
      if (mine === turn) fail(error.name);
    }
  }
  function attach() {
    for (const video of all(root, "video").filter(({ srcObject }) => srcObject !== stream)) {
      Object.assign(video, { srcObject: stream, muted: true });
      if (stream) video.play().catch(() => {}); // It is interrupted if its view closes at once.
    }
    root.dataset.filming = Boolean(stream);
  }
  function run(wanted) {
    if (wanted !== running) {
      stream?.getTracks().forEach((track) => track.stop());
      [stream, running, turn] = [null, wanted, turn + 1];
      if (wanted) begin();
    }
    attach();
  }
  return {
    run,
    async next() {
      const ids = (await cameras()).map(({ deviceId }) => deviceId);
      device = ids[(ids.indexOf(stream?.getVideoTracks()[0].getSettings().deviceId) + 1) % ids.length];
      if (running) run(false), run(true);
    },
    // The middle square of what it sees now, which is what its views show, as base64 JPEG.
    frame() {
      const video = stream && all(root, "video").find((each) => each.readyState >= each.HAVE_CURRENT_DATA);
      if (!video) return null;
      const { videoWidth: width, videoHeight: height } = video, side = Math.min(width, height);
      pen.drawImage(video, (width - side) / 2, (height - side) / 2, side, side, 0, 0, FRAME_SIDE, FRAME_SIDE);
      return canvas.toDataURL("image/jpeg", FRAME_QUALITY).split(",")[1];
    },
  };
}

// Hold to record, by mouse, finger, Space or Enter. Each hold is one recording.
const FRAME_GAP = 100, LONGEST_RECORDING = 100, DOUBLE_CLICK = 500; // Milliseconds, frames, milliseconds.

function makeRecorder(root, camera, { add, onEnd }) {
  let hold = null, last = { began: -Infinity };
  const holdButton = (event) => event.target.closest("[data-hold]");
  const isPress = ({ key }) => key === " " || key === "Enter";

  function begin(button) {
    if (hold || !button) return;
    const label = Number(button.value), began = performance.now();
    // The two halves of a double click show the same moment, so they are no second recording.
    const again = label === last.label && began - last.began < DOUBLE_CLICK;
    hold = last = { label, began, frames: 0, recording: again ? last.recording : randomName() };
    root.dataset.recording = true;
    hold.timer = setInterval(take, FRAME_GAP);
    take();
  }
  function take() {
    const frame = camera.frame();
    if (!frame) return;
    add(hold.label, frame, hold.recording);
    if (++hold.frames === LONGEST_RECORDING) end(`A recording ends after ${LONGEST_RECORDING} frames. Change something, and record again.`);
  }
  function end(sentence) {
    if (!hold) return;
    clearInterval(hold.timer);
    hold = null;
    root.dataset.recording = false;
    onEnd(sentence);
  }
  root.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !holdButton(event)) return;
    holdButton(event).setPointerCapture(event.pointerId);
    begin(holdButton(event));
  });
  root.addEventListener("keydown", (event) => {
    if (!isPress(event) || !holdButton(event)) return;
    event.preventDefault();
    if (!event.repeat) begin(holdButton(event));
  });
  root.addEventListener("keyup", (event) => isPress(event) && holdButton(event) && (event.preventDefault(), end()));
  for (const type of ["pointerup", "pointercancel"]) root.addEventListener(type, () => end());
  root.addEventListener("focusout", (event) => holdButton(event) && end());
  root.addEventListener("contextmenu", (event) => holdButton(event) && event.preventDefault());
  // A screen reader or a voice command clicks without pressing, which takes one frame.
  root.addEventListener("click", (event) => event.detail === 0 && holdButton(event) && (begin(holdButton(event)), end()));
  return { end, isHeld: () => Boolean(hold) };
}
