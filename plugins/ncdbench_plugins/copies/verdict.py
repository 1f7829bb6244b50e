"""How two pictures are related: align them, then let compression decide."""

from dataclasses import replace

from ncdbench.api import Image, Verdict
from ncdbench_plugins.copies.alignment import alignments
from ncdbench_plugins.copies.features import Features
from ncdbench_plugins.copies.origin import inner_is_the_copy
from ncdbench_plugins.copies.planes import grey_of, stretched, within
from ncdbench_plugins.copies.sameness import fading_if_same
from ncdbench_plugins.copies.sharing import TEXT_PIXELS, best_sharing


def judge(first: Image, first_features: Features, second: Image, second_features: Features) -> Verdict:
    greys = [stretched(within(grey_of(each), 2 * TEXT_PIXELS)) for each in (first, second)]
    sharing = best_sharing(greys[0], greys[1], alignments(first_features, second_features))
    if not sharing:
        return Verdict()
    overlay, turn = sharing.overlay, -1 if sharing.overlay.swapped else 1
    inner_share, outer_share = sharing.shares
    verdict = Verdict("none", (inner_share, outer_share)[::turn])
    if sharing.margin < 0:
        return verdict
    inner, outer = (first, second)[::turn]
    if (fading := fading_if_same(inner, outer, sharing)) is not None:
        return replace(verdict, relation="same", fading=fading * turn)
    inner_copies = inner_is_the_copy(overlay)
    return replace(
        verdict,
        relation="edited",
        original=None if inner_copies is None else int(inner_copies != overlay.swapped),
        outlines=(overlay.inner_part.round(3).tolist(), overlay.outer_part.round(3).tolist())[::turn],
    )
