#!/usr/bin/env python3
"""Keeps a moving ball in the middle of a small view, with a new transform for every frame.

Needs PyGObject (Debian: python3-gi and gir1.2-gstreamer-1.0).
"""

import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

WIDTH, HEIGHT, VIEW = 320, 240, 64
PIPELINE = f"""
    videotestsrc pattern=ball num-buffers=10
    ! video/x-raw,format=GRAY8,width={WIDTH},height={HEIGHT}
    ! texelsample name=view ! video/x-raw,width={VIEW},height={VIEW}
    ! fakesink name=sink signal-handoffs=true
"""


def find_ball(buffer: Gst.Buffer, width: int) -> tuple[float, float]:
    """The centre of the bright pixels."""
    bright = [i for i, value in enumerate(buffer.extract_dup(0, buffer.get_size())) if value > 128]
    x = sum(i % width for i in bright) / len(bright)
    y = sum(i // width for i in bright) / len(bright)
    return x + 0.5, y + 0.5


def aim(pad: Gst.Pad, info: Gst.PadProbeInfo, view: Gst.Element) -> Gst.PadProbeReturn:
    """A property that is set in a probe on the sink pad applies to that very buffer."""
    x, y = find_ball(info.get_buffer(), WIDTH)
    view.set_property("matrix", str([[1, 0, x - VIEW / 2], [0, 1, y - VIEW / 2]]))
    return Gst.PadProbeReturn.OK


def report(sink: Gst.Element, buffer: Gst.Buffer, pad: Gst.Pad, view: Gst.Element) -> None:
    x, y = find_ball(buffer, VIEW)
    source_x, source_y = view.emit("map-to-input", x, y)
    matrix = " ".join(f"{number:.0f}" for number in view.emit("get-transform"))
    print(f"ball at {x:.0f},{y:.0f}, from {source_x:.0f},{source_y:.0f}; F = {matrix}")


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(PIPELINE)
    view = pipeline.get_by_name("view")
    view.get_static_pad("sink").add_probe(Gst.PadProbeType.BUFFER, aim, view)
    pipeline.get_by_name("sink").connect("handoff", report, view)

    pipeline.set_state(Gst.State.PLAYING)
    end = pipeline.get_bus().timed_pop_filtered(
        Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR
    )
    pipeline.set_state(Gst.State.NULL)
    if end.type == Gst.MessageType.ERROR:
        sys.exit(end.parse_error()[0].message)


if __name__ == "__main__":
    main()
