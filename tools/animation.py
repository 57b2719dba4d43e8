"""Draw the README's animation of lesson 05's race: ``python -m tools.animation``."""

import io

from PIL import Image

from gdlib.labs.batch_sgd_minibatch.figures.races import race
from tools.catalogue import ROOT

if __name__ == "__main__":
    lab, pictures, times = race(), [], []
    played = [({"step": step}, 130) for step in range(51)]
    dragged = [({"b": 20 * k, "w": 40 * k}, 70) for k in range(1, 20)]
    for settings in (played, dragged):
        for values, milliseconds in settings:
            picture = Image.new("RGB", (965, 420), "white")  # captions differ in size
            picture.paste(Image.open(io.BytesIO(lab.set(**values).png())))
            pictures.append(picture)
            times.append(milliseconds)
        times[-1] = 1200
    # With one palette for all, the file holds only what changes from picture to picture.
    palette = pictures[50].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=20)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(ROOT / "docs/race.gif", save_all=True, append_images=rest, duration=times, loop=0)
