"""The report as a value that a notebook can show."""

from html import escape


class Report:
    """A page that needs no other file. As the last value of a notebook's cell, it shows inline."""

    def __init__(self, html: str, height: int) -> None:
        self.html = html
        """The whole page."""
        self._height = height

    def _repr_html_(self) -> str:
        # The sandbox keeps the page and the notebook away from each other.
        return (
            f'<iframe title="Wavelens report" sandbox="allow-scripts" srcdoc="{escape(self.html)}"'
            f' style="width: 100%; height: {self._height:d}px; border: 0"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<wavelens.Report of {len(self.html):,} characters>"
