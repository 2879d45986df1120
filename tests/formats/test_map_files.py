"""Maps in TOML."""

import pytest

import underfoot as uf


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "map.toml").write_text(text)
        return uf.load_ground(tmp_path / "map.toml", **options)

    return load


def test_a_small_hill_keeps_its_height_far_from_a_large_one(load):
    hills = (
        "hill = [{{ centre = [0, 0], radius = {}, height = 0.3 }}, {{ centre = [400, 0], radius = 50, height = 9 }}]"
    )
    assert load(hills.format(1)).height_at([0, 400], 0) == pytest.approx([0.3, 9], rel=0.02)
    with pytest.raises(uf.InputError, match=r"radius 0\.05 m is too small"):
        load(hills.format(0.05))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('road = "ice"', "line 1: road is for a road"),
        ('surface = "ice"\nwidth = 3', "line 2: width is for a road"),
        ('surface = ""', "unknown material"),
        ('paint = [{ surface = "ice", polygon = [[0, 0], [1, 0], [0, 1]], centre = [0, 0] }]', "either a polygon"),
        ('paint = [{ surface = "ice", centre = [0, 0] }]', "either a polygon"),
    ],
)
def test_a_key_that_would_do_nothing_is_refused(load, text, said):
    with pytest.raises(uf.InputError, match=said):
        load(text)


def test_own_materials_are_a_mapping_or_a_file(load, tmp_path):
    (own := tmp_path / "own.toml").write_text('[oak]\nlike = "wood"')
    for materials in (own, str(own), uf.load_materials(own)):
        assert load('surface = "oak"', materials=materials).surfaces == (uf.surface("oak", materials),)
    for materials in (5, ["oak"], {"oak": "wood"}):
        with pytest.raises(uf.InputError, match="give a mapping"):
            load('surface = "ice"', materials=materials)


def test_text_pasted_from_a_web_page_loads(load, tmp_path):
    (tmp_path / "pasted.toml").write_text('surface =\u00a0"ice"', encoding="utf-8")
    assert uf.load_ground(tmp_path / "pasted.toml").surfaces == load('surface = "ice"').surfaces
