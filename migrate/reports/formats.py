"""Choosing a renderer. Each gives the text for stdout and the text for stderr."""

from migrate.options import Options
from migrate.reports.report import Report


def render(report: Report, options: Options) -> tuple[str, str]:
    if options.format == "text":
        from migrate.reports.text import render_text

        return render_text(report, options)
    from migrate.reports.machine import RENDERERS

    return RENDERERS[options.format](report, options), ""
