"""Fisher's projection, found by hand."""

import streamlit as st

from boundarylab.digits import latex
from boundarylab.figures.lessons import criterion_picture, shadow_picture
from boundarylab.simulation.lessons import normals
from ui import handover, settings, show
from ui.lessons import frame
from ui.map import show_map
from ui.simulation import parts

_ANGLE = parts.number("angle", "Angle of the line, °", "Or drag on the picture.", 0, 180, 1)


def teach() -> None:
    sample = normals.sample_of(normals.PARALLEL)
    best, obvious = normals.best_angle(sample), normals.angle_of_the_means(sample)

    def turn(degrees: float) -> None:
        settings.put("lesson.angle", round(degrees, 1))

    with frame.toolbar():
        angle = frame.slider(_ANGLE, 30, 300)
        st.button("Through the two means", on_click=turn, args=(obvious,))
        st.button("Fisher's line", on_click=turn, args=(best,))
    shadow = normals.shadow(sample, angle)
    picture, side = frame.stage()
    with picture:
        gestures = frame.follow(lambda place: turn(round(normals.angle_of(place))))
        show_map(shadow_picture(sample, shadow), {}, key="line map", gestures=gestures)
    with side:
        frame.prose(
            "Drop every row onto one line, and drag to turn it. A good line puts the two means "
            "$m$ far apart, compared with the variances $s^2$ around them."
        )
        gap = latex(abs(shadow.means[0] - shadow.means[1]), 3)
        spread = " + ".join(latex(variance, 3) for variance in shadow.variances)
        show.formulas(
            [
                r"J = \frac{(m_1 - m_2)^2}{s_1^2 + s_2^2} = "
                rf"\frac{{{gap}^2}}{{{spread}}} = {latex(shadow.criterion, 3)}"
            ]
        )
        curve = normals.criterion_by_angle(sample)
        show.chart(criterion_picture(curve, angle, shadow.criterion), "criterion", 170)
        plain, top = (normals.shadow(sample, degrees).criterion for degrees in (obvious, best))
        frame.question(
            "The means are furthest apart on the line through both. Is that the best line?",
            f"No. There J is {plain:.2f}, because the classes spread widely along it too. At "
            f"{best:.0f}° the means are closer, but the classes are far narrower, and J reaches "
            f"{top:.2f}. With classes of equal size, LDA's boundary crosses this line squarely.",
        )
        handover.open_rows("explore", "parallel.csv", sample, {"method": "lda"})
