"""The painter repaints only what has changed. That must give the picture of a whole painting."""

import shutil

import pytest

from mlmap_core import explore
from mlmap_core.explore.explorer import state_of
from mlmap_core.explore.frames import packed
from mlmap_core.widgets.web_widget import JS
from tools.explorer_tour import sliders
from tools.static_host import static_host

# For each frame, the levels that differ from a new canvas on which no mark is held within a box.
DIFFERENCES = """async bytes => {
  const [{Painter}, {unpack}] = await Promise.all([import('./painter.js'), import('./link.js')]);
  class Unboxed extends Painter {
    prepare(operation) {
      const mark = super.prepare(operation);
      return operation.clip ? mark : {...mark, box: this.whole};
    }
  }
  const frames = await unpack(Uint8Array.from(bytes));
  const made = Kind => new Kind(document.createElement('canvas'), frames[0].inches, 700, null);
  const pixels = (painter, frame) => {
    painter.paint(frame);
    return painter.context.getImageData(0, 0, painter.width, painter.height).data;
  };
  const painter = made(Painter);
  return frames.map(frame => {
    const [ours, whole] = [pixels(painter, frame), pixels(made(Unboxed), frame)];
    const gaps = [];
    for (let i = 0; i < ours.length; i++) {
      if (Math.abs(ours[i] - whole[i]) > 8) gaps.push(Math.abs(ours[i] - whole[i]));
    }
    return {count: gaps.length, most: gaps.reduce((a, b) => Math.max(a, b), 0)};
  });
}"""


@pytest.fixture(scope="module")
def page(chromium, tmp_path_factory):
    folder = shutil.copytree(JS / "explorer", tmp_path_factory.mktemp("painter") / "explorer")
    (folder / "index.html").write_text("<!doctype html>")
    with static_host(folder) as url, chromium.new_page() as page:
        page.goto(url)
        yield page


def frames_of_a_visit(explorer):
    state = state_of(explorer)
    yield state.frame()
    if state.animated:
        state.take_steps(1)
        yield state.frame()
    for name, slider in list(sliders(explorer).items())[:2]:
        explorer.set(**{name: slider.high})
        yield state.frame()
    for preset in list(explorer.presets)[-2:]:
        explorer.preset(preset)
        yield state.frame()


@pytest.mark.parametrize("name", explore.__all__)
def test_a_frame_painted_over_another_is_that_frame(page, name):
    frames = list(frames_of_a_visit(getattr(explore, name)()))
    assert len({tuple(frame.content["layers"]) for frame in frames}) > 1
    for gaps in page.evaluate(DIFFERENCES, list(packed(frames))):
        # The edge of a line is smoothed a little differently when a clip cuts that line.
        assert gaps["count"] < 200
        assert gaps["most"] < 64
