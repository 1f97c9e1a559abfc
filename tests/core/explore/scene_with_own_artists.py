"""The manual's example as it was first released. It must keep working, so do not update it."""

import ipywidgets
import numpy as np

import mlmap_core as mm


class PoissonLikelihood(mm.Scene):
    presets = {"No events": {"count": 0}, "A busy day": {"count": 12}}

    def controls(self):
        return {
            "rate": ipywidgets.FloatSlider(min=0, max=20, step=0.1, description="rate λ"),
            "count": ipywidgets.IntSlider(min=0, max=15, description="count"),
        }

    def setup(self, figure):
        self.ax = figure.add_axes((0.08, 0.16, 0.9, 0.8), xlim=(0, 20), ylim=(0, 1.05))
        self.ax.set(xlabel="λ", ylabel="likelihood ÷ its maximum")
        (self.curve,) = self.ax.plot([], [], animated=True, **mm.STYLES["likelihood"])
        (self.dot,) = self.ax.plot([], [], "ko", animated=True)

    def draw(self, p):
        rates = np.linspace(0, 20, 201)
        self.curve.set_data(rates, relative_likelihood(rates, p.count))
        self.dot.set_data([p.rate], [relative_likelihood(p.rate, p.count)])

    def describe(self, p):
        return f"λ = {p.rate} has {relative_likelihood(p.rate, p.count):.0%} of the top likelihood."

    def handles(self, p):  # optional
        y = relative_likelihood(p.rate, p.count)
        return [mm.Handle("rate", self.ax, p.rate, y, lambda x, y: {"rate": x}, along="x")]


def relative_likelihood(rate, count):
    return (rate / max(count, 1)) ** count * np.exp(count - rate)


poisson = mm.Explorer(PoissonLikelihood(), rate=2.0, count=4)
