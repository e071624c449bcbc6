"""Loss curves."""

from pathlib import Path

from tonguescope.learning.loop import History
from tonguescope.render.plots import panels, save


def plot_losses(history: History, path: Path) -> None:
    names = list(dict.fromkeys(name for _, trained, _ in history for name in trained))
    figure, axes = panels(len(names))
    steps = [step for step, _, _ in history]
    for name, panel in zip(names, axes, strict=True):
        panel.plot(steps, [trained[name] for _, trained, _ in history], ".-", label="training")
        if history[0][2]:
            panel.plot(steps, [held[name] for _, _, held in history], ".-", label="held out")
        panel.set(title=name, xlabel="step", ylabel="loss", ylim=(0, None))
    axes[0].legend()
    save(figure, path)
