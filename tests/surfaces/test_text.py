import contextlib
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import underfoot as uf


def test_text_and_arguments_make_the_same_surface():
    built = uf.Surface("asphalt", layers=[("ice", 0.0003), ("water", 0.001)], temperature=-1)
    for text in ("asphalt + 0.3mm ice + 1mm water @ -1C", "ASPHALT+0,3 mm of Ice+1e+0mm water@30.2°F"):
        assert uf.surface(text) == built
        assert hash(uf.surface(text)) == hash(built)
    assert str(built) == "asphalt + 0.3mm ice + 1mm water @ -1C"
    assert pickle.loads(pickle.dumps(built)) == built


@pytest.mark.parametrize(
    "text",
    [
        "wet asphalt",
        "black ice",
        "frozen lake",
        "polished wood",
        "firm sand",
        "ideal 0.4",
        "ideal 0",
        "wet polished stone",
        "ideal 0.4 [static_friction=0.6, across=0.1]",
        "snow + 250mm frozen snow [pits=0.1, seed=4]",
        "wood(roughness=0.2, bends_at=never) + 1mm oil",
    ],
)
def test_str_gives_the_text_back(text):
    assert str(uf.surface(text)) == text


def test_the_temperature_follows_the_ice_that_is_really_there():
    found = [
        uf.surface(text).temperature for text in ("asphalt", "asphalt + 1mm snow", "asphalt + 0mm snow", "ice @ 3C")
    ]
    assert found == [20, -5, 20, 3]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("asphlat", "Did you mean 'asphalt'"),
        ("wet asphlat", "'wet asphalt'"),
        ("asphalt + 2mm watr", "'water'"),
        ("asphalt + water", "needs a depth"),
        ("asphalt + 2 water", "needs a depth"),
        ("asphalt + -2mm water", "depth of water"),
        ("2mm water", "put a base"),
        ("asphalt @ hot", "temperature"),
        ("ideal", "needs its friction"),
        ("ideal -1", "friction is -1"),
        ("ideal 0.5 + 1mm ice", "no layers"),
        ("polished mud", "only solids"),
        ("asphalt" + " + 1mm ice" * 17, "16 layers"),
        ("", "unknown material"),
        (None, "give a text"),
    ],
)
def test_a_typo_never_becomes_asphalt(text, message):
    with pytest.raises(uf.InputError, match=message):
        uf.surface(text)


@settings(max_examples=1000)
@given(
    st.lists(
        st.sampled_from(
            [
                *'+@[]()=,;"\\ -.1e',
                "ideal",
                "wet",
                "ice",
                "2mm",
                "wood",
                "name",
                "on ",
                "hold",
                "roughness",
                "seed",
                "C",
                "9e999",
                "nan",
            ]
        ),
        max_size=14,
    )
)
def test_any_text_gives_a_surface_or_an_input_error(pieces):
    with contextlib.suppress(uf.InputError):
        found = uf.surface("".join(pieces))
        assert uf.surface(str(found)) == found
