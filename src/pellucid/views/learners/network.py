"""A network at each epoch: its activations, weights and gradients, its loss, and what it predicts."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from pellucid.algorithms.learners.network import Model, Step, Trainer
from pellucid.analysis.learning.lesson import Lesson, Run
from pellucid.views.figures import Frame, Network
from pellucid.views.learners import fits
from pellucid.views.learners.fits import short, signed
from pellucid.views.learners.progress import progress_plots
from pellucid.views.scene import Figure, Figures, Grid, Panel, Text
from pellucid.views.wording import counted

MOST_UNITS = 8
MOST_LISTED = 20


def frames(run: Run) -> Iterator[Frame]:
    lesson, steps, picture = run.lesson, run.recording.steps, fits.FitPicture(run.lesson)
    design, settings, rows = run.model.design, lesson.settings, len(lesson.data.X)
    targets, measured = design.targets(picture.y), []
    for step in steps:
        trainer = Trainer(design, settings, step.parameters)
        loss = trainer.measure(picture.X, targets) * (
            rows / len(targets) if settings.reduction == "sum" else 1
        )
        slopes = trainer.slopes
        gradients = _diagram(lesson, (np.zeros(design.sizes[0]), *slopes.intercepts), slopes.coefs, "Gradients",
            "How the loss changes with each weight (links) and bias (units).")  # fmt: skip
        measured.append((loss, float(np.linalg.norm(trainer.gradient)), gradients))
    epochs, losses = [step.epoch for step in steps], [each[0] for each in measured]
    plots = progress_plots(_loss_name(lesson, run.model), epochs, losses, "Epoch", loss=True)
    sample = "" if len(targets) == rows else f" (from the {len(targets):,} rows drawn)"
    for step, (loss, length, gradients), plot in zip(steps, measured, plots, strict=True):
        model = run.model._replace(parameters=step.parameters)
        formula = f"loss = {short(loss, 6)}, |gradient| = {short(length)}{sample};  {_rule(lesson, step)}"
        forward = _forward(lesson, model, picture.X[0], "Weights, and one row's activations")
        yield Frame(_sentence(lesson, step), formula, (picture.plot(model.predict), plot, forward, gradients))


def result(lesson: Lesson, model: Model) -> Iterator[Panel]:
    design = model.design
    yield Figures((
        Figure("Layers", "-".join(map(str, design.sizes)), f"{design.activation}, then {design.output}"),
        Figure("Epochs", f"{len(model.losses):,}", "the limit" if model.state == "moving" else "until it settled"),
        Figure(_loss_name(lesson, model), short(model.losses[-1]), "during the last epoch"),
    ))  # fmt: skip
    if model.state == "moving":
        yield Text(("Training stopped at max_iter. More epochs may lower the loss further.",))
    if len(lesson.data.X) <= MOST_LISTED and design.sizes[0] <= MOST_UNITS:
        yield _listing(lesson, model)
    yield fits.FitPicture(lesson).plot(model.predict)


def explanation(lesson: Lesson, model: Model, row: np.ndarray) -> Iterator[Panel]:
    evidence, design = model.explain(row), model.design
    place = int(evidence.sums.argmax())
    parts, total, name = evidence.contributions[:, place], evidence.sums[place], _outputs(lesson)[place]
    answer = short(total) if design.output == "identity" else f"{design.output}({short(total)})"
    if design.classes > 2:
        answer = answer.replace("softmax", "exp") + " / the same summed over all outputs"
    outcome = short(evidence.prediction[1 if design.classes == 2 else place])
    yield Text((
        f"Output bias + inputs = {short(evidence.biases[place])} {signed(parts.sum())} = {short(total)}.",
        f"{f'P({name})' if design.classes else name} = {answer} = {outcome}.",
    ))  # fmt: skip
    yield _forward(lesson, model, row, "The forward pass")
    units = (
        [f"Unit {unit + 1}" for unit in range(len(parts))] if len(design.sizes) > 2 else lesson.names.columns
    )
    yield fits.contribution_bars(units, parts, f"What reaches the output for {name}", "Activation × weight.")
    if design.classes:
        yield fits.probability_bars(lesson.names.classes, evidence.prediction)


def figures(lesson: Lesson, model: Model) -> dict[str, Any]:
    return {
        "layers": list(model.design.sizes),
        "epochs": len(model.losses),
        "loss": float(model.losses[-1]),
        "converged": model.state != "moving",
        "coefs": [array.tolist() for array in model.layers.coefs],
        "intercepts": [array.tolist() for array in model.layers.intercepts],
    }


def _outputs(lesson: Lesson) -> tuple[str, ...]:
    classes = lesson.names.classes
    return classes[len(classes) == 2 :] or (lesson.names.target,)


def _loss_name(lesson: Lesson, model: Model) -> str:
    kind = "log loss" if model.design.loss == "log_loss" else "½ error²"
    return f"{'Summed' if lesson.settings.reduction == 'sum' else 'Mean'} {kind}"


def _forward(lesson: Lesson, model: Model, row: np.ndarray, title: str) -> Network:
    evidence = model.explain(row)
    values = (*evidence.activations, evidence.prediction[-len(evidence.sums) :])
    return _diagram(lesson, values, model.layers.coefs, title, "")


def _diagram(
    lesson: Lesson, values: Sequence[np.ndarray], links: Sequence[np.ndarray], title: str, caption: str
) -> Network:
    if max(map(len, values)) > MOST_UNITS:
        sizes = "-".join(str(len(each)) for each in values)
        caption += f" The layers have {sizes} units; up to {MOST_UNITS} of each are drawn."
    return Network(
        tuple(each[:MOST_UNITS].copy() for each in values),
        tuple(each[:MOST_UNITS, :MOST_UNITS].copy() for each in links),
        lesson.names.columns[:MOST_UNITS],
        _outputs(lesson)[:MOST_UNITS],
        title=title,
        caption=caption.strip(),
        width="half",
    )


def _listing(lesson: Lesson, model: Model) -> Grid:
    data, names = lesson.data, lesson.names
    assert data.y is not None
    rows = []
    for row, truth, output in zip(data.X, data.y, model.predict(data.X), strict=True):
        if data.classes:
            ends = names.classes[truth], f"{names.classes[output.argmax()]} ({short(output.max())})"
        else:
            ends = short(truth, 6), short(output[0], 6)
        rows.append((*map(short, row), *ends))
    header = (*names.columns, names.target, "Output")
    numeric = tuple(range(len(header) - 2 * bool(data.classes)))
    return Grid(
        header, tuple(rows), numeric, title="Inputs, targets and outputs", caption=fits.units_note(lesson)
    )


def _sentence(lesson: Lesson, step: Step) -> str:
    settings = lesson.settings
    if not step.epoch:
        return f"Start from {'random' if settings.coefs_init is None else 'the given'} weights."
    if step.state == "restored":
        return f"Go back to the weights of epoch {step.epoch:,}, which did best on the validation rows."
    if step.state == "settled":
        waited = counted(settings.n_iter_no_change + 1, "epoch")
        return f"Stop at epoch {step.epoch:,}, after {waited} with no gain of {settings.tol:g}."
    return (
        f"Epoch {step.epoch:,}: pass the rows forward and their errors back, then move each weight and bias."
    )


def _rule(lesson: Lesson, step: Step) -> str:
    settings, rate = lesson.settings, f"{step.rate:.4g}"
    if settings.solver == "adam":
        return f"w ← w − {rate} × average gradient / √(average gradient²)"
    if not settings.momentum:
        return f"w ← w − {rate} × gradient"
    move = f"{settings.momentum:g} × v − {rate} × gradient"
    return f"v ← {move}, w ← w + {move if settings.nesterovs_momentum else 'v'}"
