"""`[traffic]`: the grid and the alerts of the traffic study."""

from orchestration.home.settings.section import Section


class Traffic(Section):
    pass
