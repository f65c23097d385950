from modeling.analysis.wording import *  # noqa: F403
